PYTHON ?= python3
PROFILE ?= quick
BIN := .venv/bin
READY := .venv/.installed

.PHONY: book first pdf test bench bench-build mutants record seeds versions lint serve watch lab pins

book: $(READY)
	$(BIN)/schedbook build --profile $(PROFILE)

first: $(READY)
	$(BIN)/schedbook preview notebooks/deadlines/theorem-1.ipynb

pdf: $(READY)
	$(BIN)/schedbook pdf --profile $(PROFILE)

# In the order of the folders, the quick doctests come last and both cores end together.
test: $(READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# An empty cache, so that compilation is timed too.
bench: $(READY)
	XDG_CACHE_HOME=$$(mktemp -d) $(BIN)/python -m benchmarks

bench-build: $(READY)
	$(BIN)/python -m benchmarks.authoring

mutants: $(READY)
	$(BIN)/python -m audit.mutants

record: $(READY)
	$(BIN)/schedbook record

seeds: $(READY)
	$(BIN)/python -m audit.seeds

versions: book
	.ci/versions colab lowest newest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

serve: book
	$(BIN)/schedbook serve

watch: $(READY)
	$(BIN)/schedbook serve --watch

lab: book
	$(BIN)/schedbook lab

pins: $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras pyproject.toml --output-file requirements.txt

$(READY): requirements.txt pyproject.toml
	$(PYTHON) install.py
