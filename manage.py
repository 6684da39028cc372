#!/usr/bin/env python
from broadside.cli import main

if __name__ == "__main__":
    main()
