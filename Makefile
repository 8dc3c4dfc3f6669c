# Each target does its own set-up, in .venv. The bpy wheel is Blender 4.5 on Python 3.11, and the
# newest Blender on 3.13; there is none for other Pythons.
SUITS := import sys; sys.exit(sys.version_info[:2] not in ((3, 11), (3, 13)))
PYTHON ?= $(shell for p in python3.11 python3.13 python3 python; do $$p -c '$(SUITS)' 2>/dev/null && echo $$p && break; done)
NEWEST_PYTHON ?= python3.13
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test newest interop extension bench peer verifiers inspect trl

demo: .venv/runtime
	$(BIN)/housewright run --agent reference --task starter-ranch-1

test: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python tools/typecheck.py
	@# The tests start hundreds of processes, which must not each compile the source.
	$(BIN)/python -m compileall -q -x '/\.|/(tests|runs|build|dist)/' .
	$(BIN)/pytest -n auto --dist loadfile --ignore tests/interop --ignore tests/distribution

# What touches Blender, on the newest wheel.
newest: .venv/newest/installed
	.venv/newest/$(notdir $(BIN))/pytest -n auto --dist loadfile tests/scene tests/operators \
		tests/sandbox \
		tests/validation/test_sound_houses.py tests/distribution/test_zip_in_wheel.py

.venv/newest/installed: pyproject.toml tools/requirements-dev.txt | .venv/runtime
	"$(NEWEST_PYTHON)" -m venv .venv/newest
	$(PIP:.venv/%=.venv/newest/%) --requirement tools/requirements-dev.txt --editable .
	@touch $@

# Against other people's programs, and as installed from the zip and the wheel.
interop: .venv/development peer verifiers inspect
	$(BIN)/pytest -n auto --dist loadfile tests/interop tests/distribution \
		--ignore tests/distribution/test_zip_in_wheel.py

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

# Each in an environment of its own, since they need different versions of `openai`.
verifiers inspect: %: .venv/%/installed

.venv/verifiers/installed .venv/inspect/installed: .venv/%/installed: tools/requirements-%.txt pyproject.toml
	"$(if $(filter verifiers,$*),$(NEWEST_PYTHON),$(PYTHON))" -m venv .venv/$*
	$(PIP:.venv/%=.venv/$*/%) --no-compile --no-deps --requirement $< --editable .
	@touch $@

# TRL brings PyTorch, which takes several gigabytes, so its test runs only after this.
trl: .venv/trl/installed

.venv/trl/installed: pyproject.toml
	"$(PYTHON)" -m venv .venv/trl
	$(PIP:.venv/%=.venv/trl/%) --no-compile --editable '.[trl]' torchvision
	@touch $@

.venv/runtime: pyproject.toml tools/requirements-dev.txt
	@"$(PYTHON)" -c '$(SUITS)' 2>/dev/null || { echo "This needs Python 3.11 or 3.13. Install one, or name it: make PYTHON=/path/to/python"; exit 1; }
	"$(PYTHON)" -m venv .venv
	$(PIP) --constraint tools/requirements-dev.txt --editable .
	$(BIN)/python tools/system_libraries.py
	@touch $@

.venv/development: .venv/runtime
	$(PIP) --requirement tools/requirements-dev.txt
	$(PIP) --upgrade --target .venv/oldest-numpy --python-version 3.11 --only-binary :all: numpy==1.26.4
	@touch $@
