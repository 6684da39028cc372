"""Seeds for random play. Each database gets its own, and LONG_TESTS=1 adds more."""

import os

LONG = bool(os.environ.get("LONG_TESTS"))
FIRST = 1 if os.environ.get("TEST_DATABASE_URL") else 0
SEEDS = range(6) if LONG else [FIRST]
