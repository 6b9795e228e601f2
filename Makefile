PYTHON ?= python3
VENV ?= .venv
EXTRAS ?= dev
BIN := $(abspath $(VENV))/bin
EXAMPLE := A woman was injured by a falling tree in the Gresham neighborhood, according to the Chicago Fire Department.

.PHONY: run test lint

run: $(VENV)/installed
	$(BIN)/sentprune compress --runs 4 --text "$(EXAMPLE)"
	$(BIN)/sentprune bench classifiers --no-selection

test: $(VENV)/installed
	$(BIN)/pytest -q -n auto --dist loadfile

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
	$(BIN)/pip install -q -e ".[$(EXTRAS)]"
	touch $@
