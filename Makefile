# A thin layer over CMake, CTest and scripts/. docs/development.md describes each target.

BUILD ?= build
CMAKE_FLAGS ?=
export BUILD
export CMAKE_GENERATOR ?= Ninja
export OCRPREP_BUILD := $(abspath $(BUILD))
MAKEFLAGS += --no-print-directory

configure = cmake -S . -B $(1) --log-level=WARNING $(CMAKE_FLAGS)
run_ctest = cd $(1) && ctest --parallel $$(nproc) --output-on-failure --no-tests=error $(CTEST_FLAGS)

.PHONY: all demo test test-build test-sanitize test-oracles test-full test-arm test-training lint bench clean

# Installs nothing. A folder that has the tests configured keeps them.
all:
	@$(call configure,$(BUILD)) $(if $(wildcard $(BUILD)/CTestTestfile.cmake),,-DOCRPREP_TESTS=OFF) || \
	    { echo "If something is missing: 'scripts/install-packages build' installs what the build needs."; exit 1; }
	cmake --build $(BUILD) --target ocrprep

demo:
	@scripts/install-packages build
	@$(MAKE) all
	$(BUILD)/ocrprep detect samples -o demo --draw demo/overlays --overwrite >/dev/null
	@echo
	@echo "demo/overlays/        each page of samples/, with the lines that were found"
	@echo "demo/crops/           a straight picture of each line"
	@echo "demo/manifest.jsonl   where each crop came from"
	@echo "Now try your own:     $(BUILD)/ocrprep detect page.jpg -o out"

test-build:
	@scripts/install-packages build test
	@$(call configure,$(BUILD)) -DOCRPREP_TESTS=ON
	cmake --build $(BUILD)

test: test-build
	$(call run_ctest,$(BUILD))

test-sanitize:
	@scripts/install-packages build test
	@$(call configure,$(BUILD)/asan) -DOCRPREP_SANITIZE=address,undefined
	cmake --build $(BUILD)/asan
	$(call run_ctest,$(BUILD)/asan)

test-oracles: test-build
	@scripts/install-packages oracles
	scripts/test-oracles $(PYTEST_FLAGS)

test-full: test-oracles
	@scripts/install-packages full
	scripts/test-oracles --full $(PYTEST_FLAGS)

test-arm:
	@scripts/install-packages build arm
	scripts/test-arm

test-training: test-build
	@scripts/install-packages training
	scripts/test-training

lint: test-build
	@scripts/install-packages lint
	scripts/lint

bench: test-build
	@scripts/install-packages oracles
	cmake --build $(BUILD) --target benchmarks
	python=$$(scripts/python-env oracles tests/oracles/requirements/*.txt) && "$$python" -B tests/bench/run.py $(BENCH_FLAGS)

clean:
	rm -rf $(BUILD) demo
