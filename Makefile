PYTHON ?= python3
DEMO = --config examples/oxygen/study.toml

.PHONY: demo test lint

demo: .venv/installed
	.venv/bin/weaksignal scan $(DEMO)

test: .venv-dev/installed
	.venv-dev/bin/pytest

lint: .venv-dev/installed
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/mypy --strict

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --editable .
	touch $@

.venv-dev/installed: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	.venv-dev/bin/python -m pip install --quiet --editable ".[test,lint]"
	touch $@
