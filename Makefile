PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PYTEST := $(BIN)/pytest --maxprocesses 4
NEED_SERVERS := tests/browser tests/hosting tests/released

# Every worker and every server that a test starts would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all test-installed test-containers check bench measure faults

run: .venv/.installed
	$(BIN)/broadside serve --demo $(ARGS)

test: .venv/.installed-dev
	$(PYTEST) --numprocesses auto --dist worksteal $(addprefix --ignore ,$(NEED_SERVERS)) $(ARGS)

# The server tests often wait, so one more worker than there are cores keeps them busy.
test-all: test
	$(PYTEST) --numprocesses $$(($$(nproc) + 1)) --dist loadfile $(NEED_SERVERS)
	$(BIN)/python -m tests.postgres $(MAKE) test ARGS=$(if $(LONG_TESTS),,--each-statement-once)

test-installed: .venv/.installed-dev
	$(BIN)/python -m tests.installed

# As root, with COMPOSE set if that is not `docker compose`. The tests get an empty network.
test-containers: .venv/.installed-dev
	$(BIN)/python -m tests.containers.build
	unshare --net --mount $(BIN)/pytest tests/containers $(ARGS)

check: export BROADSIDE_DATA_DIR := $(CURDIR)/.data/check
check: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/djlint templates --lint
	$(BIN)/broadside makemigrations --check --dry-run

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

measure: .venv/.installed-dev
	LONG_TESTS=1 $(BIN)/pytest --quiet --capture=no tests/gank/catalogue/test_balance.py tests/gank/campaigns/test_boss_fight.py

faults: .venv/.installed-dev
	LONG_TESTS=1 $(BIN)/pytest --capture=no tests/hosting/test_faults.py tests/hosting/test_outages.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(INSTALL) -e '.[dev]'
	touch $@
