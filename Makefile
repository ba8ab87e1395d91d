PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs playthroughs

demo: .venv/core
	$(BIN)/python -m acworld_env run ecom-365

test: lint
	$(BIN)/pytest -q -n 2

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/dev
	$(BIN)/python docs/generate.py

playthroughs: .venv/dev
	$(BIN)/python -m tests.tasks.test_playthroughs

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@
