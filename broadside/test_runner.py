import subprocess
import sys
from collections.abc import Sequence
from typing import Any


class PytestRunner:
    """Makes `manage.py test` run the suite, which is written for pytest."""

    def __init__(self, **options: Any) -> None:
        pass

    def run_tests(self, labels: Sequence[str]) -> int:
        return subprocess.call([sys.executable, "-m", "pytest", *labels])
