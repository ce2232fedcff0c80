PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test lint screenshots

demo: $(VENV)/.app
	$(BIN)/sevenfold demo

test: $(VENV)/.test
	$(BIN)/python -m pytest -q -n auto

lint: $(VENV)/.lint
	$(BIN)/ruff check . .ci
	$(BIN)/ruff format --check . .ci
	$(BIN)/mypy

screenshots: $(VENV)/.tools $(VENV)/.test
	TIKTOKEN_CACHE_DIR=$(VENV)/vocabularies $(BIN)/python screenshots/take.py

$(VENV)/.app: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -e .
	@touch $@

$(VENV)/.test: $(VENV)/.app
	$(INSTALL) -e '.[test]'
	$(BIN)/python tests/fetch_vocabularies.py $(VENV)/vocabularies
	@touch $@

$(VENV)/.lint $(VENV)/.tools: $(VENV)/.%: $(VENV)/.app
	$(INSTALL) -e '.[$*]'
	@touch $@
