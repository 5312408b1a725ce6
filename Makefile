# A thin layer over CMake, CTest and scripts/. docs/development.md describes each target.

BUILD ?= build
PREFIX ?= /usr/local
export BUILD
export CMAKE_GENERATOR ?= Ninja
export OCRPREP_BUILD := $(abspath $(BUILD))
export ORT_DISABLE_TELEMETRY := 1
MAKEFLAGS += --no-print-directory

configure = cmake -S . -B $(1) --log-level=WARNING $(CMAKE_FLAGS)
run_ctest = cd $(1) && ctest --parallel $$(nproc) --output-on-failure --no-tests=error $(CTEST_FLAGS)

.PHONY: all demo install uninstall package wheel man lint bench ablate fuzz faults coverage clean
.PHONY: test test-build test-sanitize test-threads test-oracles test-full test-arm test-training test-install test-python test-fuzz test-faults test-bare

# Installs nothing. A folder that has the tests configured keeps them.
all:
	@$(call configure,$(BUILD)) $(if $(wildcard $(BUILD)/CTestTestfile.cmake),,-DOCRPREP_TESTS=OFF) || \
	    { echo "If something is missing: 'scripts/install-packages build' installs what the build needs."; exit 1; }
	cmake --build $(BUILD) --target ocrprep completions

demo:
	@scripts/install-packages build
	@$(MAKE) all
	$(BUILD)/ocrprep detect samples -o demo --draw demo/overlays --overwrite >/dev/null
	@echo
	$(BUILD)/ocrprep read samples/receipt.png
	@echo
	@echo "demo/overlays/        each page of samples/, with the lines that were found"
	@echo "demo/crops/           a straight picture of each line"
	@echo "demo/manifest.jsonl   where each crop came from"
	@echo "Now try your own:     $(BUILD)/ocrprep read page.jpg"
	@echo "                      $(BUILD)/ocrprep detect page.jpg -o out"

# The program finds its library by itself; ldconfig is for other programs that link it.
install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"
	@case "$(DESTDIR)$(PREFIX)" in /usr | /usr/local) /sbin/ldconfig || true ;; esac

uninstall: all
	scripts/uninstall $(BUILD) "$(DESTDIR)$(PREFIX)"

package:
	@scripts/install-packages build package
	@$(MAKE) all
	rm -rf $(BUILD)/packages
	cd $(BUILD) && cpack

wheel:
	@scripts/install-packages build wheel
	scripts/build-wheel

man: all
	$(BUILD)/print_reference man <man/ocrprep.1 >$(BUILD)/ocrprep.1
	cp $(BUILD)/ocrprep.1 man/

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

test-threads:
	@scripts/install-packages build test
	@$(call configure,$(BUILD)/tsan) -DOCRPREP_SANITIZE=thread
	cmake --build $(BUILD)/tsan --target threaded
	$(call run_ctest,$(BUILD)/tsan) --label-regex threads

fuzz: test-build
	@scripts/install-packages fuzz
	@CC=clang $(call configure,$(BUILD)/fuzz) -DOCRPREP_SANITIZE=address,undefined,fuzzer-no-link
	cmake --build $(BUILD)/fuzz --target fuzzers
	python3 -B tests/fuzz/run.py $(BUILD)/fuzz $(FUZZ_FLAGS)

test-fuzz: FUZZ_FLAGS = --seed 1 --runs 5000 --seconds 5
test-fuzz: fuzz

faults: FAULT_FLAGS = --every
faults test-faults: test-build
	cmake --build $(BUILD) --target inject
	python3 -B tests/faults/run.py $(FAULT_FLAGS)

# The tests left out would see the symbols that counting adds.
coverage: COUNTING = -fcoverage-mapping -fprofile-instr-generate=$(OCRPREP_BUILD)/coverage/profiles/%m.profraw
coverage:
	@scripts/install-packages build test coverage
	@CC=clang $(call configure,$(BUILD)/coverage) -DCMAKE_C_FLAGS='$(COUNTING)'
	cmake --build $(BUILD)/coverage
	rm -rf $(BUILD)/coverage/profiles
	$(call run_ctest,$(BUILD)/coverage) --exclude-regex 'test_abi|test_headers'
	scripts/coverage $(BUILD)/coverage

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

test-install:
	@scripts/install-packages build package install
	python3 -B tests/install/test_install.py

test-python: wheel
	scripts/test-python $(PYTEST_FLAGS)

test-bare: package wheel
	@scripts/install-packages bare
	scripts/test-bare

lint: test-build
	@scripts/install-packages lint
	scripts/lint

bench: test-build
	@scripts/install-packages oracles
	cmake --build $(BUILD) --target benchmarks imaging_bridge
	python=$$(scripts/python-env bench tests/oracles/requirements/*.txt tests/bench/requirements.txt) && \
	    "$$python" -B tests/bench/run.py $(BENCH_FLAGS)

# Without the measuring pages beside the checkout, only the drawn cases run.
ablate: ABLATE_PAGES = $(dir $(wildcard ../shared/corpus/*/labels.jsonl ../shared/archives/*/labels.jsonl))
ablate: test-build
	cmake --build $(BUILD) --target ablate_driver
	python=$$(scripts/python-env bench tests/oracles/requirements/*.txt tests/bench/requirements.txt) && \
	    "$$python" -B tests/bench/ablate.py $(ABLATE_PAGES) $(ABLATE_FLAGS)

clean:
	rm -rf $(BUILD) demo
