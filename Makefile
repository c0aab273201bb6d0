PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: run test lint setup constraints

# The table comes from its file, as a run with nothing to do prints none.
run: $(READY)
	$(BIN)/snakemake --cores all --quiet rules > /dev/null
	@echo; cat results/demo/tables/compare.md

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check workflow rules

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

constraints: $(READY)
	{ echo '# The versions that we test. `make constraints` rewrites this file from .venv.'; \
	  $(BIN)/pip freeze --exclude-editable; } > constraints.txt
