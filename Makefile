PYTHON ?= python3
BIN := .venv/bin
CPP_FILES := $(shell find cpp_ext moses_integration -type f)
# The pins of [build-system], installed first so that pip need not fetch torch a second time.
BUILD_REQUIREMENTS := import tomllib; \
	print(*tomllib.load(open('pyproject.toml', 'rb'))['build-system']['requires'], sep='\n')
CONFIGURE_TESTS := $(BIN)/cmake -S cpp_ext -G Ninja -DCMAKE_MAKE_PROGRAM=$(abspath $(BIN))/ninja \
	-DSANITIZED_TESTS=ON -DWARNINGS_AS_ERRORS=$(or $(HYBRID_MT_WERROR),OFF)
READERS ?= arpa tables nplm stored-lm stored-table stored-nnjm
FUZZ_SECONDS ?= 600
CLANG ?= clang++

.PHONY: install demo test test-cpp fuzz lint clean

install: .venv/installed

demo: install
	$(BIN)/pip install --quiet polib
	$(BIN)/python experiments/demo.py demo

test: .venv/developing lint test-cpp
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-cpp: .venv/prepared
	$(CONFIGURE_TESTS) -B build/sanitized
	$(BIN)/cmake --build build/sanitized --target test_readers
	build/sanitized/tests/test_readers

# Needs Clang 16 or later, for libFuzzer.
fuzz: .venv/prepared
	$(CONFIGURE_TESTS) -B build/fuzz -DCMAKE_CXX_COMPILER=$(CLANG) -DCMAKE_CXX_FLAGS=-O1
	$(BIN)/cmake --build build/fuzz --target test_readers fuzz_readers
	cd build/fuzz && tests/test_readers inputs && for reader in $(READERS); do \
		HYBRID_MT_READER=$$reader tests/fuzz_readers -max_total_time=$(FUZZ_SECONDS) \
			-timeout=5 -verbosity=0 -print_final_stats=1 inputs/$$reader || exit 1; done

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
	HYBRID_MT_BUILD_DIR=build/cmake $(BIN)/pip install --quiet --no-build-isolation --editable ".[pretrained,records,server,studies]"
	touch $@

# kenlm, an oracle in the tests, compiles itself and looks for cmake on the PATH.
.venv/developing: .venv/installed
	PATH="$(abspath $(BIN)):$$PATH" HYBRID_MT_BUILD_DIR=build/cmake \
		$(BIN)/pip install --quiet --no-build-isolation --editable ".[dev]"
	touch $@
