PYTHON ?= python3
BIN := .venv/bin
CPP_FILES := $(shell find cpp_ext moses_integration -name '*.cc' -o -name '*.h')
# The pins of [build-system], installed first so that pip need not fetch torch a second time.
BUILD_REQUIREMENTS := import tomllib; \
	print(*tomllib.load(open('pyproject.toml', 'rb'))['build-system']['requires'], sep='\n')
# The tests and the wheel share one build folder, so the C++ is compiled once. kenlm and auditwheel
# look for cmake and patchelf on the PATH.
BUILDING := HYBRID_MT_BUILD_DIR=build/cmake PATH="$(abspath $(BIN)):$$PATH"
INSTALL := $(BUILDING) $(BIN)/pip install --quiet --no-build-isolation --editable
CONFIGURE_TESTS := $(BIN)/cmake -S cpp_ext -G Ninja -DCMAKE_MAKE_PROGRAM=$(abspath $(BIN))/ninja \
	-DSANITIZED_TESTS=ON -DWARNINGS_AS_ERRORS=$(or $(HYBRID_MT_WERROR),OFF)
PYTEST := -m pytest --numprocesses 2 --dist loadfile
QUICK := --quiet -rfE --without-references @tests/quick.txt
# These begin and end a recipe that uses an empty environment, $env, outside the checkout.
NEW_ENV := env=$$(mktemp -d) && trap 'rm -rf "$$env"' EXIT && $(PYTHON) -m venv "$$env"
CHECK_ENV := "$$env/bin/python" -I tests/packaging/check_install.py
ENV_INSTALL := "$$env/bin/pip" install --quiet --no-compile --constraint .venv/build-requirements.txt
UV_INSTALL := $(BUILDING) uv pip install --quiet --python "$$env"
READERS ?= arpa tables nplm stored-lm stored-table stored-nnjm
FUZZ_SECONDS ?= 600
CLANG ?= clang++

# The tests start hundreds of Python processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install develop demo quick test test-python test-cpp test-clang fuzz lint format wheel \
	check-wheel check-sdist check-git check-bounds clean

install: build/cmake/installed
	$(BIN)/cmake --build build/cmake

develop: build/cmake/developing
	$(BIN)/cmake --build build/cmake

demo: install
	$(BIN)/pip install --quiet polib
	$(BIN)/python experiments/demo.py demo

quick: develop
	$(BIN)/python $(PYTEST) $(QUICK)

test: lint test-cpp test-python

test-python: develop
	$(BIN)/python $(PYTEST)

test-cpp: .venv/prepared
	$(CONFIGURE_TESTS) -B build/sanitized
	$(BIN)/cmake --build build/sanitized --target test_readers
	build/sanitized/tests/test_readers

# Needs Clang and libc++ 16 or later.
test-clang: .venv/prepared
	CXX=$(CLANG) CXXFLAGS=-stdlib=libc++ HYBRID_MT_WERROR=ON HYBRID_MT_BUILD_DIR=build/clang \
		$(BIN)/python setup.py --quiet build_ext --build-lib build/clang/lib
	$(BIN)/cmake --build build/clang --target test_readers
	build/clang/tests/test_readers

# Needs Clang 16 or later, for libFuzzer.
fuzz: .venv/prepared
	$(CONFIGURE_TESTS) -B build/fuzz -DCMAKE_CXX_COMPILER=$(CLANG) -DCMAKE_CXX_FLAGS=-O1
	$(BIN)/cmake --build build/fuzz --target test_readers fuzz_readers
	cd build/fuzz && tests/test_readers inputs && for reader in $(READERS); do \
		HYBRID_MT_READER=$$reader tests/fuzz_readers -max_total_time=$(FUZZ_SECONDS) \
			-timeout=5 -verbosity=0 -print_final_stats=1 inputs/$$reader || exit 1; done

lint: develop
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@$(BIN)/clang-format --dry-run --Werror $(CPP_FILES)
	$(BIN)/mypy
	$(BIN)/lint-imports

format: develop
	$(BIN)/ruff format .
	@$(BIN)/clang-format -i $(CPP_FILES)

# setuptools would pack what earlier builds left. torch's libraries come with the user's torch.
wheel: .venv/packaging
	rm -rf dist build/wheel build/lib.* *.egg-info
	$(BUILDING) python -m build --quiet --no-isolation --sdist --wheel --outdir build/wheel
	$(BUILDING) auditwheel repair --exclude libtorch_cpu.so --wheel-dir dist build/wheel/*.whl
	mv build/wheel/*.tar.gz dist

check-wheel: wheel
	$(NEW_ENV) && PATH="$$env/bin" $(ENV_INSTALL) dist/*.whl && $(CHECK_ENV)

check-sdist: wheel
	$(NEW_ENV) && $(ENV_INSTALL) dist/*.tar.gz && $(CHECK_ENV)

# This installs the last commit.
check-git: .venv/prepared
	$(NEW_ENV) && $(ENV_INSTALL) "git+file://$(CURDIR)" && $(CHECK_ENV)

# The oldest release that each dependency may have. Use the oldest Python, for which they all have
# wheels. UV_TORCH_BACKEND=cpu spares the download of CUDA.
check-bounds: develop wheel
	$(NEW_ENV) && $(UV_INSTALL) --resolution lowest-direct -r pyproject.toml \
		--extra cluster --extra kenlm --extra pretrained --extra records \
	&& $(BIN)/uv pip freeze --python "$$env" > build/oldest.txt \
	&& $(UV_INSTALL) --constraint build/oldest.txt "$$(echo dist/*.whl)[dev]" \
	&& $(CHECK_ENV) && "$$env/bin/python" $(PYTEST) $(or $(TESTS),$(QUICK))

clean:
	rm -rf .venv build demo dist *.egg-info hybrid_mt/*.so hybrid_mt/_native.pyi hybrid_mt/moses/kit

.venv/prepared: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -c "$(BUILD_REQUIREMENTS)" > .venv/build-requirements.txt
	$(BIN)/pip install --quiet -r .venv/build-requirements.txt
	touch $@

.venv/packaging: .venv/prepared
	$(BIN)/pip install --quiet "auditwheel>=6.8" "build>=1.6" patchelf uv
	touch $@

build/cmake/installed: .venv/prepared setup.py
	$(INSTALL) ".[pretrained,records]"
	touch $@

build/cmake/developing: .venv/prepared setup.py
	$(INSTALL) ".[dev,lint]"
	touch $@ build/cmake/installed
