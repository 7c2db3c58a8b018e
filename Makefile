# Each target sets up what it needs. Python 3.11 or later must be there already.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint wheel

demo: .venv/installed
	$(BIN)/pitwatch demo

test: .venv/installed
	tools/ensure chromium chromium
	$(BIN)/pytest -n 2

lint: .venv/installed node_modules/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIN)/python tools/check_scripts.py

wheel: .venv/installed
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

.venv/installed: pyproject.toml constraints.txt package.json
	tools/ensure npm npm
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	touch $@

node_modules/installed: package.json
	tools/ensure npm npm
	npm install --ignore-scripts --no-audit --no-fund --no-package-lock
	touch $@
