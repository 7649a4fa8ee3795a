# With OMNeT++, the Python must be the one that built it; see `sattcp doctor`.
PYTHON ?= $(shell PYTHONPATH=analysis python3 -m sattcp.installation)
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
SATTCP := $(BIN)/sattcp
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
BUILD := PYTHONPATH=analysis $(BIN)/python -m sattcp.build

# To use a GoogleTest that is installed already, name its prefix: make test GTEST=/usr
GTEST ?= $(CURDIR)/out/googletest
SANITIZED := out/runner-sanitized
CXX_FILES = $(shell find src tests benchmarks examples -name '*.cc' -o -name '*.h')
KERNEL_FILES := kernel/glue.h kernel/tcp_apogee.c kernel/apogee.bpf.c
JOBS = $(shell getconf _NPROCESSORS_ONLN)

# The studies whose figures include time series.
SERIES_STUDIES := ftp-ideal ftp-terrestrial-delay ftp-link-rate ftp-congestion split-error-free
# Those that also run on a real kernel.
KERNEL_STUDIES = $(shell sed -n 's/^\[Config \(kernel-.*\)\]/\1/p' simulations/kernel/omnetpp.ini)

.PHONY: all runner sanitized-runner library study-simulator declarations demo gui test test-builds unit-tests test-unit test-python soak soak-kernel lint test-slurm report bench bench-engine bench-load crosscheck reference clean

# pip compiles no modules of an editable install, and a short command would wait for them.
all: $(SATTCP) runner library
	@$(BIN)/python -m compileall -q analysis/sattcp

runner sanitized-runner library study-simulator: .venv/build-tools
	@$(BUILD) $@

# Writes what the models register into the NED files.
declarations: $(SATTCP)
	$(BIN)/python -m sattcp.toolchain.declarations

# These come first, so that the compiler works while pip installs the rest.
.venv/build-tools:
	$(PYTHON) -m venv .venv
	$(PIP) cmake nanobind
	@touch $@

$(SATTCP): pyproject.toml .venv/build-tools
	$(PIP) --editable .
	@touch $@

# Python compiles the few modules of these that get used.
.venv/test-extra: pyproject.toml | $(SATTCP)
	$(PIP) --no-compile --editable '.[test]'
	@touch $@

.venv/lint-extra: pyproject.toml | $(SATTCP)
	$(PIP) --no-compile --editable '.[test,lint]'
	@touch .venv/test-extra $@

demo:
	@$(MAKE) --no-print-directory -j2 study-simulator $(SATTCP)
	@$(SATTCP) run demo
	@$(SATTCP) plot demo

gui: $(SATTCP)
	$(SATTCP) gui

test:
	@$(MAKE) --no-print-directory -j$(JOBS) test-builds
	@$(MAKE) --no-print-directory -j2 test-unit test-python

# The compiler works while pip, which uses one core, installs the rest.
test-builds: runner sanitized-runner .venv/test-extra library

test-unit: unit-tests
	$(SANITIZED)/unit-tests --gtest_brief=1

test-python: .venv/test-extra all
	$(BIN)/pytest --numprocesses=$(JOBS) --dist=worksteal $(if $(SCENARIOS),--scenarios=$(SCENARIOS))

soak: .venv/test-extra
	PYTHONPATH=tests $(BIN)/python -m soak 90000
	PYTHONPATH=tests $(BIN)/python -m soak 10000 --first 90000 --sanitized

# Needs what docs/linux.md lists. It loads Apogee only in a guest.
soak-kernel: .venv/test-extra
	PATH="$$PATH:/usr/sbin" PYTHONPATH=tests $(BIN)/python -m kernel_soak

out/googletest-installed: | .venv/test-extra
	test -d "$(GTEST)/include/gtest" || $(BIN)/python tests/unit/googletest.py "$(GTEST)"
	@mkdir -p out && touch $@

# They link the sanitized runner's models, which spares compiling those again.
unit-tests: sanitized-runner out/googletest-installed
	@$(BIN)/cmake -B $(SANITIZED) -DGTest_ROOT="$(GTEST)" >/dev/null
	@$(BIN)/cmake --build $(SANITIZED) --target unit-tests

lint: .venv/lint-extra out/googletest-installed
	clang-format --dry-run --Werror $(CXX_FILES) $(KERNEL_FILES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python .ci/clang_tidy.py "$(GTEST)/include"

# Needs GNU time and iperf3. It compares with ns-2 and ns-3 where they are installed.
bench: all
	$(BIN)/python benchmarks/crosscheck/speed.py
	$(if $(filter Linux,$(shell uname)),$(BIN)/python benchmarks/emulate/real_time.py)

bench-engine:
	@mkdir -p out
	$(CXX) -std=c++17 -O2 -Isrc -o out/ack-cost benchmarks/AckCost.cc src/cc/CongestionControl.cc src/cc/startup/*.cc \
		src/tcp/RangeSet.cc src/tcp/receive/Receiver.cc src/tcp/send/Sender.cc src/tcp/send/*/*.cc
	out/ack-cost

# Runs every study in full, stores the results, and rewrites the tables and figures of the docs.
reference: all
	$(SATTCP) run --simulator omnetpp $(SERIES_STUDIES) --time-series 5s
	$(SATTCP) run --simulator omnetpp aliad-startup --time-series 250ms
	$(SATTCP) run --simulator omnetpp aliad-loss --time-series 2s
	$(SATTCP) run --simulator omnetpp all
	$(SATTCP) run $(KERNEL_STUDIES)
	$(BIN)/python -m sattcp.reference all
	$(BIN)/python tests/twins.py
	$(BIN)/python docs/refresh.py

clean:
	rm -rf out src/Makefile src/libsattcp*

report: $(SATTCP)
	$(SATTCP) report

bench-load: all
	$(BIN)/python benchmarks/load_runs.py

# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
test-slurm: all .venv/test-extra
	unshare --net --uts --pid --fork --mount-proc $(BIN)/pytest tests/slurm

# Needs QEMU and a kernel; see docs/validation.md. It adds ns-2 and ns-3 where they are installed.
crosscheck: all
	$(SATTCP) run $(KERNEL_STUDIES)
	$(BIN)/python benchmarks/crosscheck/netem.py
	$(BIN)/python benchmarks/crosscheck/crosscheck.py
	$(BIN)/python benchmarks/crosscheck/queues.py
