PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
PARALLEL := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
QUICK_OR_LONG := not (browser or slow or processes or live_model)
LOCK := $(UV) pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate pyproject.toml

# Each worker and each process that a test starts would otherwise compile the source afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-postgres test-browser test-slow test-processes test-model speed release-fixtures lint lock

install: .venv/.dev

demo: .venv/.runtime
	$(BIN)/travelagent demo $(ARGS)

test: .venv/.dev
	$(PARALLEL) $(ARGS)

test-postgres: .venv/.dev
	$(BIN)/python -m tests.servers $(PARALLEL) -m '$(QUICK_OR_LONG)' $(ARGS)

test-browser: .venv/.dev
	$(BIN)/pytest -m browser $(ARGS)

test-slow: .venv/.dev
	$(PARALLEL) -m slow $(ARGS)

test-processes: .venv/.dev
	$(BIN)/pytest -m processes $(ARGS)

test-model: .venv/.dev
	$(BIN)/pytest -m live_model $(ARGS)

speed: .venv/.benchmark
	.venv/benchmark/bin/python -m benchmarks.speed $(ARGS)

release-fixtures: .venv/.dev
	$(BIN)/python -m tests.releases $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock: $(UV)
	$(LOCK) --group dev --output-file requirements/dev.lock
	$(LOCK) --constraints requirements/dev.lock --output-file requirements/runtime.lock
	$(LOCK) --constraints requirements/dev.lock --group benchmark --output-file requirements/benchmark.lock

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

# Tests start many processes, each of which may otherwise compile all that it imports.
.venv/.dev: export UV_COMPILE_BYTECODE = 1

.venv/.runtime .venv/.dev: .venv/.%: requirements/%.lock pyproject.toml | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --requirements $<
	$(UV) pip install --quiet --python $(BIN)/python --no-deps --editable .
	touch $@

# Apart, since LangGraph brings a pytest plug-in that every test run would load.
.venv/.benchmark: requirements/benchmark.lock pyproject.toml | $(UV)
	$(UV) venv --quiet --allow-existing --python $(BIN)/python .venv/benchmark
	$(UV) pip install --quiet --compile-bytecode --python .venv/benchmark --requirements $<
	$(UV) pip install --quiet --python .venv/benchmark --no-deps --editable .
	touch $@
