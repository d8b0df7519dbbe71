PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run test check bench screenshots

run: .venv/has-run
	$(BIN)/djia-tui $(ARGS)

test: .venv/has-test
	$(BIN)/python -m pytest $(ARGS)

check: .venv/has-check
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: .venv/has-bench
	$(BIN)/python -m tests.benchmarks $(ARGS)

screenshots: .venv/has-test
	$(BIN)/python -m screenshots.make

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".$(if $(filter run,$*),,[$*])"
	touch $@
