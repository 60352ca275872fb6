PYTHON ?= python3
BIN := .venv/bin
CPP_FILES := $(shell find cpp_ext moses_integration -type f)
# The pins of [build-system], installed first so that pip need not fetch torch a second time.
BUILD_REQUIREMENTS := import tomllib; \
	print(*tomllib.load(open('pyproject.toml', 'rb'))['build-system']['requires'], sep='\n')

.PHONY: install demo test lint clean

install: .venv/installed

demo: install
	$(BIN)/python experiments/demo.py demo

test: .venv/developing lint
	$(BIN)/pytest

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

clean:
	rm -rf .venv build demo *.egg-info hybrid_mt/*.so hybrid_mt/_native.pyi hybrid_mt/moses/kit

.venv/prepared: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -c "$(BUILD_REQUIREMENTS)" > .venv/build-requirements.txt
	$(BIN)/pip install --quiet -r .venv/build-requirements.txt
	touch $@

.venv/installed: .venv/prepared setup.py $(CPP_FILES)
	HYBRID_MT_BUILD_DIR=build/cmake $(BIN)/pip install --quiet --no-build-isolation --editable .
	touch $@

# kenlm, an oracle in the tests, compiles itself and looks for cmake on the PATH.
.venv/developing: .venv/installed
	PATH="$(abspath $(BIN)):$$PATH" HYBRID_MT_BUILD_DIR=build/cmake \
		$(BIN)/pip install --quiet --no-build-isolation --editable ".[dev]"
	touch $@
