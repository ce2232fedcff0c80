PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint screenshots speed train quality

demo: $(VENV)/.app
	$(BIN)/sevenfold demo

test: $(VENV)/.test
	$(BIN)/python -m pytest -q -n auto --dist worksteal

lint: $(VENV)/.lint
	$(BIN)/ruff check . .ci
	$(BIN)/ruff format --check . .ci
	$(BIN)/mypy

screenshots: $(VENV)/.tools $(VENV)/.test
	TIKTOKEN_CACHE_DIR=$(VENV)/vocabularies $(BIN)/python screenshots/take.py

# A plain install: the import hooks of an editable one, and of setuptools, would slow the floors.
speed: $(VENV)/.test
	$(PYTHON) -m venv $(VENV)/speed
	$(VENV)/speed/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt .
	$(VENV)/speed/bin/python -m pip uninstall --quiet --yes setuptools
	TIKTOKEN_CACHE_DIR=$(VENV)/vocabularies $(VENV)/speed/bin/python benchmarks/speed.py $(ROWS)

train: $(VENV)/.train
	$(BIN)/python training/train.py

quality: $(VENV)/.tools $(VENV)/.test
	TIKTOKEN_CACHE_DIR=$(VENV)/vocabularies $(BIN)/python training/measure.py

$(VENV)/.app: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -e .
	@touch $@

$(VENV)/.test: $(VENV)/.app
	$(INSTALL) -e '.[test]'
	$(BIN)/python tests/fetch_vocabularies.py $(VENV)/vocabularies
	@touch $@

$(VENV)/.lint $(VENV)/.tools $(VENV)/.train: $(VENV)/.%: $(VENV)/.app
	$(INSTALL) -e '.[$*]'
	@touch $@
