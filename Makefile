PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
ONE_DEVICE := JAX_NUM_CPU_DEVICES=1 $(BIN)/pytest --quiet -m 'not sharded and not parity'
WORKFLOWS := tests/experiments tests/test_packaging.py

.PHONY: install demo test test-sharded test-single test-workflows lint parity pins

install: $(VENV)/.installed

$(VENV)/.installed: setup.cfg constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Needs Python 3.11+: make PYTHON=python3.12")'
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable '.[dev,zh,ko]'
	touch $@

demo: install
	$(BIN)/ssp demo --out demo

# On two cores, test-single takes about as long as the other two parts together.
test: install
	$(MAKE) --jobs 2 --keep-going test-single test-sharded test-workflows

test-sharded:
	$(BIN)/pytest --quiet -m sharded

test-single:
	$(ONE_DEVICE) $(addprefix --ignore=,$(WORKFLOWS))

test-workflows:
	$(ONE_DEVICE) $(WORKFLOWS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Compares imports and exports with transformers and CTranslate2. PyTorch makes this a large download.
parity: install
	$(INSTALL) --editable '.[parity]'
	$(BIN)/pytest -m parity

# Needs uv.
pins:
	uv pip compile setup.cfg --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra dev --extra zh --extra ko --output-file constraints.txt
