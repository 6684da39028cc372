PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test check bench faults

run: .venv/.installed
	$(BIN)/broadside serve --demo $(ARGS)

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

check: export BROADSIDE_DATA_DIR := $(CURDIR)/.data/check
check: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/djlint templates --lint
	$(BIN)/broadside makemigrations --check --dry-run

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks

faults: .venv/.installed-dev
	LONG_FAULTS=1 REQUIRE_SERVERS=1 $(BIN)/pytest --capture=no tests/hosting/test_faults.py tests/hosting/test_outages.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(INSTALL) -e '.[dev]'
	touch $@
