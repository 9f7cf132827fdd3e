PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run test lint model node-tools acceptance bench constraints

run: $(VENV)/installed
	$(BIN)/bibscout serve $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@if [ -d node_modules ]; then set -x; node_modules/.bin/tsc --project zotero-plugin; \
	else echo "The Zotero plugin is not type-checked without \`make node-tools\`."; [ -z "$$CI" ]; fi

model: $(VENV)/installed-dev
	$(BIN)/python -c 'from recommender.embeddings import EmbeddingModel; EmbeddingModel(None, offline=False)'

node-tools:
	npm ci --ignore-scripts --no-audit --no-fund

acceptance: $(VENV)/installed-dev
	@test -d "$$BIBSCOUT_TEST_DATA" || { echo "Set BIBSCOUT_TEST_DATA to the data folder."; exit 1; }
	$(BIN)/pytest -m acceptance $(ARGS)
	$(BIN)/pytest tests/recommender/test_properties.py --hypothesis-profile thorough

bench: model
	$(BIN)/python -m benchmarks $(ARGS)

# Pins the newest versions that fit pyproject.toml. Run it with the oldest supported Python.
constraints:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/python -m pip install --quiet --editable ".[dev]"
	build/pins/bin/python -m pip list --format freeze \
		--exclude bibscout --exclude pip --exclude setuptools > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"bibscout needs Python 3.11 or later; name one with PYTHON=python3.12.")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing bibscout into $(VENV); the first time takes a minute or two."
	$(INSTALL) --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	@touch $@ $(VENV)/installed
