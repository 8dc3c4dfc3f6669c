# Each target does its own set-up, in .venv. The bpy wheel exists only for Python 3.11.
PYTHON ?= $(shell command -v python3.11 || command -v python3 || echo python)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test interop extension bench peer verifiers

demo: .venv/runtime
	$(BIN)/housewright run --agent baseline --task starter-ranch-1

test: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python tools/typecheck.py
	@# The tests start hundreds of processes, which must not each compile the source.
	$(BIN)/python -m compileall -q -x '/\.|/(tests|runs|build|dist)/' .
	$(BIN)/pytest -n auto --dist loadfile --ignore tests/interop

# Against other people's programs, each in an environment of its own.
interop: .venv/development peer verifiers
	$(BIN)/pytest -n auto --dist loadfile tests/interop

extension: .venv/runtime
	$(BIN)/python tools/build_extension.py

# make bench ROWS="attempts batch" measures only those.
bench: .venv/development .venv/benchmark peer
	$(BIN)/python benchmarks/speed $(ROWS)

# OpenSeesPy needs the system's BLAS and LAPACK: on Debian, libblas3 and liblapack3.
.venv/benchmark: .venv/development
	$(PIP) openseespy==3.7.1.2
	@touch $@

peer: .venv/peer/installed

.venv/peer/installed: tools/requirements-peer.txt | .venv/runtime
	$(BIN)/python -m venv .venv/peer
	$(PIP:.venv/%=.venv/peer/%) --requirement tools/requirements-peer.txt
	@touch $@

verifiers: .venv/verifiers/installed

.venv/verifiers/installed: tools/requirements-verifiers.txt
	"$(PYTHON)" -m venv .venv/verifiers
	$(PIP:.venv/%=.venv/verifiers/%) --no-compile --no-deps --requirement tools/requirements-verifiers.txt \
		--editable . --editable environments/homebench
	@touch $@

.venv/runtime: pyproject.toml tools/requirements-dev.txt
	@"$(PYTHON)" -c 'import sys; sys.version_info[:2] == (3, 11) or sys.exit("This needs Python 3.11. Install it, or name it: make PYTHON=/path/to/python3.11")'
	"$(PYTHON)" -m venv .venv
	$(PIP) --constraint tools/requirements-dev.txt --editable .
	$(BIN)/python tools/system_libraries.py
	@touch $@

.venv/development: .venv/runtime
	$(PIP) --requirement tools/requirements-dev.txt
	@touch $@
