# Needs only Python 3.11+ and make. Each target creates what it needs.
PYTHON ?= python3
BIN := .venv/bin
CATALOGS := $(wildcard locales/*/messages.po)

.PHONY: demo test lint catalogs pins

demo: .venv/installed
	$(BIN)/civicline demo $(ARGS)

test: .venv/installed .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/installed .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Bring each catalog up to date with the English texts.
catalogs: .venv/installed
	$(BIN)/pybabel -q extract -F locales/extract.cfg -k N_ --no-location --omit-header -o .venv/messages.pot .
	for catalog in $(CATALOGS); do \
	  $(BIN)/pybabel -q update -i .venv/messages.pot -o $$catalog -l $$(basename $$(dirname $$catalog)) \
	    --no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date --no-wrap || exit; \
	done

# Resolve the ranges in pyproject.toml again, keeping the pins that still fit. Needs uv.
pins:
	uv pip compile -q pyproject.toml --universal --python-version 3.11 --no-header -o requirements.txt
	uv pip compile -q pyproject.toml --extra dev -c requirements.txt --universal --python-version 3.11 --no-header \
	  -o requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Needs Python 3.11+: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

# Installing compiles the catalogs.
.venv/installed: pyproject.toml requirements.txt $(CATALOGS) | $(BIN)/python
	$(BIN)/pip install -q -r requirements.txt -e .
	@touch $@

.venv/installed-dev: requirements-dev.txt | $(BIN)/python
	$(BIN)/pip install -q -r requirements-dev.txt
	@touch $@
