PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
UV_INSTALL := $(BIN)/uv pip install -q
MODELS := toolkit/compressors/models
NEWS := written+broadcast+google
EXAMPLE := A woman was injured by a falling tree in the Gresham neighborhood, according to the Chicago Fire Department.

# uv compiles no byte code, so each module's is written at its first import and must be kept.
unexport PYTHONDONTWRITEBYTECODE
# Wheels that pip is told to take from a folder, such as torch's CPU build, serve uv too.
ifdef PIP_FIND_LINKS
export UV_FIND_LINKS ?= $(PIP_FIND_LINKS)
endif
# Tests run a process a core; threads on top of that only compete.
test test-extras test-lowest: export OMP_NUM_THREADS = 1
test test-extras test-lowest: export OPENBLAS_NUM_THREADS = 1
ON_ALL_CORES := -n auto --dist worksteal

.PHONY: run dev test test-extras test-lowest lint models

run: $(VENV)/installed
	$(BIN)/sentprune compress --runs 4 --text "$(EXAMPLE)"
	$(BIN)/sentprune bench classifiers --no-selection

dev: $(VENV)/dev-installed

test: dev
	$(BIN)/pytest -q $(ON_ALL_CORES) -m "not torch"

test-extras: build/extras/installed
	build/extras/bin/pytest -q -m torch

test-lowest: build/lowest/installed
	build/lowest/bin/pytest -q $(ON_ALL_CORES) -m "not torch"

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The bundled tables and the two subtree models; the docs of the other methods give their commands.
models: $(VENV)/installed
	$(BIN)/sentprune data export --rebuild -o datasets/bundled/default.arff
	$(BIN)/sentprune data export graded --rebuild -o datasets/bundled/graded.arff
	$(BIN)/sentprune train $(SENTPRUNE_DATA)/graded/train.jsonl -o $(MODELS)/subtree.model
	$(BIN)/sentprune train default --classifier smo-npk --features six --dev $(NEWS) --ratio 0.667 -o $(MODELS)/paper.model

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/dev-installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/pip install -q uv
	$(UV_INSTALL) -p $(VENV) -e ".[dev]"
	touch $@

# Apart from the main environment: spaCy imports torch wherever it finds it, which would slow
# every test and hide a stray import of it.
build/extras/installed: $(VENV)/dev-installed
	$(BIN)/uv venv -q --clear -p $(VENV) $(@D)
	$(UV_INSTALL) -p $(@D) torch==2.13.0 -e ".[dev,query,stanza,train]"
	touch $@

# The oldest versions that pyproject.toml allows, and then the test tools around them.
build/lowest/installed: $(VENV)/dev-installed
	$(BIN)/uv venv -q --clear -p $(VENV) $(@D)
	$(UV_INSTALL) -p $(@D) --resolution lowest-direct -e ".[dask,docx,langchain]"
	$(UV_INSTALL) -p $(@D) -e ".[dev]"
	touch $@
