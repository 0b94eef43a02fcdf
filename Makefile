PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
EXTRAS := dev,zh,ko,gcs,server
PIP ?= $(BIN)/python -m pip
INSTALL := $(PIP) install --quiet --constraint constraints.txt $(PIP_FLAGS)
WORKERS ?= 2
comma := ,

# The tests start many processes, each of which would compile the package's source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install install-parity demo test test-sharded test-single lint parity accelerator-check pins

install: $(VENV)/.installed

$(VENV)/.installed: setup.cfg constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Needs Python 3.11+: make PYTHON=python3.12")'
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable '.[$(EXTRAS)]'
	touch $@

# PyTorch makes this a large download.
install-parity: $(VENV)/.installed-parity

$(VENV)/.installed-parity: $(VENV)/.installed
	$(INSTALL) --editable '.[parity]'
	touch $@

demo: install
	$(BIN)/ssp demo --out demo

test: install
	$(MAKE) --jobs 2 --keep-going test-single test-sharded

# A worker takes whole files, whose tests share fixtures and compiled programs.
test-single:
	JAX_NUM_CPU_DEVICES=1 $(BIN)/pytest --quiet -m 'not sharded and not parity' \
		--numprocesses $(WORKERS) --dist loadfile --no-loadscope-reorder

test-sharded:
	JAX_NUM_CPU_DEVICES=4 $(BIN)/pytest --quiet -m sharded

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Compares imports and exports with transformers and CTranslate2.
parity: install-parity
	JAX_NUM_CPU_DEVICES=1 $(BIN)/pytest --quiet -m parity

# For a new GPU or TPU machine. It installs nothing, so that it needs no network.
accelerator-check:
	$(BIN)/python -m benchmarks.accelerator_check $(SETTINGS)

# Needs uv.
pins:
	uv pip compile setup.cfg --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra $(subst $(comma), --extra ,$(EXTRAS)) --output-file constraints.txt
