PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
PRINT_SITE := import sysconfig; print(sysconfig.get_path("purelib"))
MODELS := toolkit/compressors/models
NEWS := written+broadcast+google
EXAMPLE := A woman was injured by a falling tree in the Gresham neighborhood, according to the Chicago Fire Department.

# Tests run a process a core; threads on top of that only compete.
test test-extras: export OMP_NUM_THREADS = 1
test test-extras: export OPENBLAS_NUM_THREADS = 1

.PHONY: run test test-extras lint models

run: $(VENV)/installed
	$(BIN)/sentprune compress --runs 4 --text "$(EXAMPLE)"
	$(BIN)/sentprune bench classifiers --no-selection

test: $(VENV)/installed
	$(BIN)/pytest -q -n auto --dist loadfile

# The tests that need torch, which `make test` skips.
test-extras: build/extras/installed
	build/extras/bin/python -P -m pytest -q tests/compressors/methods/neural tests/syntax/test_stanza.py

# The two subtree models; the docs of the other methods give their commands.
models: $(VENV)/installed
	$(BIN)/sentprune data export --rebuild -o datasets/bundled/default.arff
	$(BIN)/sentprune train $(NEWS) --ratio 0.667 -o $(MODELS)/subtree.model
	$(BIN)/sentprune train default --classifier smo-npk --features six --dev $(NEWS) --ratio 0.667 -o $(MODELS)/paper.model

# mypy and import-linter cannot follow package-dir, so they read links in the installed layout.
lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/lint && rm -rf build/lint/sentprune && mkdir build/lint/sentprune
	ln -s $(abspath $(wildcard toolkit/*) features selection benchmarks datasets) build/lint/sentprune
	cd build/lint && $(BIN)/mypy --config-file ../../pyproject.toml sentprune
	cd build/lint && $(BIN)/lint-imports --config ../../pyproject.toml

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e ".[dev]"
	touch $@

# It sees the packages of the main environment, so pip adds only the extras.
build/extras/installed: $(VENV)/installed
	$(PYTHON) -m venv build/extras
	$(BIN)/python -c '$(PRINT_SITE)' > "$$(build/extras/bin/python -c '$(PRINT_SITE)')/main.pth"
	build/extras/bin/pip install -q torch==2.13.0 -e ".[stanza,train]"
	touch $@
