BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt --editable
CANDIDATES := $(or $(PYTHON),python3 python3.15 /usr/bin/python3)
SUITABLE := -c 'import sys; assert sys.version_info >= (3, 15); import ensurepip' 2>/dev/null
VERSION := -c 'import sys; print(sys.version)' 2>/dev/null

.PHONY: run test check bench screenshots always

run: .venv/has-run
	$(BIN)/djia-tui $(ARGS)

test: .venv/has-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

check: .venv/has-check
	$(BIN)/python -m ruff check
	$(BIN)/python -m ruff format --check
	$(BIN)/python -m mypy

bench: .venv/has-bench
	$(BIN)/python -m tests.benchmarks $(ARGS)

screenshots: .venv/has-test
	$(BIN)/python -m screenshots.make

.venv/has-%: pyproject.toml constraints.txt .venv/made-in
	$(INSTALL) ".$(if $(filter run,$*),,[$*])"
	touch $@

# Makes .venv again if it is broken, too old or not of the PYTHON asked for, but only once a suitable Python is found.
# The file holds this folder's path, so that a moved checkout is installed again.
.venv/made-in: always
	@if ! { test -e $(BIN)/pip && $(BIN)/python $(SUITABLE) $(if $(PYTHON),&& test "$$($(BIN)/python $(VERSION))" = "$$($(PYTHON) $(VERSION))"); }; then \
	    for python in $(CANDIDATES) ""; do test -n "$$python" && "$$python" $(SUITABLE) && break; done; \
	    if test -z "$$python"; then \
	        echo "djia-tui needs Python 3.15 or newer, with its venv module (python3-venv on Debian and Ubuntu)." >&2; \
	        echo "Tried $(CANDIDATES). Install one, or name it: make PYTHON=/path/to/python" >&2; \
	        exit 1; \
	    fi; \
	    echo "$$python -m venv --clear .venv" && "$$python" -m venv --clear .venv || exit 1; \
	fi; \
	test "$$(cat $@ 2>/dev/null)" = "$$(pwd -P)" || pwd -P > $@
