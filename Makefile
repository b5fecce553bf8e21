# Every target does its own set-up. PYTHON=... picks the interpreter; ARGS=... is passed on.

BIN := .venv/bin
# A virtual environment holds absolute paths, so a moved or copied checkout needs a new one.
VENV := .venv/.made-$(firstword $(shell pwd -P | cksum))
RUNTIME := .venv/.runtime
DEV := .venv/.dev
AXE := .venv/node_modules/axe-core
TYPESCRIPT := .venv/typescript/node_modules
OWN_REDIS := $(ZOLE_REDIS_URL)$(findstring --redis-url,$(ARGS))
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
WORKERS = auto
PYTEST = PATH="$$PWD/$(BIN):$$PATH" $(BIN)/pytest -n $(WORKERS) --maxprocesses 4 --dist worksteal
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-header --no-annotate

# The service is many processes, and without bytecode each takes three times as long to start.
unexport PYTHONDONTWRITEBYTECODE

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help run test test-quick test-lowest test-slow lint format bench chaos openapi lock dist dist-check redis

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-11s %s\n", $$1, $$2 }' Makefile

run: $(RUNTIME) $(if $(OWN_REDIS),,redis) ## Start the whole service (ARGS="--port 9000")
	@exec $(BIN)/zole serve $(ARGS)

# Four workers even on two cores, since many of these tests mostly wait for a server.
test: WORKERS = 4
test: $(DEV) redis ## Run the tests (ARGS="-k galds")
	$(PYTEST) -m "not slow" $(ARGS)

test-quick: $(DEV) ## Run the engine's and the features' tests on fakeredis, with no server
	$(PYTEST) --quick -p no:schemathesis -r fE tests/zole tests/zole_service $(ARGS)

test-slow: $(DEV) $(AXE) $(TYPESCRIPT) redis ## Run the rest: Chromium, the fuzzer, generated clients, long runs of servers
	$(PYTEST) -m slow $(ARGS)

test-lowest: $(DEV) redis ## Run a few tests on the lowest versions that pyproject.toml allows
	$(INSTALL) uv
	sh scripts/test-lowest.sh "$$PWD/$(BIN)/python" $(ARGS)

lint: $(DEV) ## Check style, types, the direction of imports, and that openapi.yaml is current
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/zole openapi --check openapi.yaml

format: $(DEV) ## Format the code and sort its imports
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format

bench: $(DEV) redis ## Run the benchmarks
	PATH="$$PWD/$(BIN):$$PATH" $(BIN)/python -m benchmarks $(ARGS)

chaos: $(DEV) redis ## Kill processes under load, and check that no move or chip is lost
	$(if $(ARGS),,PATH="$$PWD/$(BIN):$$PATH" $(BIN)/python -m benchmarks.chaos.books)
	PATH="$$PWD/$(BIN):$$PATH" $(BIN)/python -m benchmarks.chaos $(ARGS)

openapi: $(RUNTIME) ## Regenerate openapi.yaml
	$(BIN)/zole openapi --output openapi.yaml

lock: $(VENV) ## Pin pyproject.toml's dependencies in requirements/ (ARGS=--upgrade)
	$(INSTALL) uv
	$(COMPILE) --output-file requirements/runtime.txt $(ARGS)
	$(COMPILE) --output-file requirements/dev.txt --extra dev \
		--constraint requirements/runtime.txt $(ARGS)

dist: $(DEV) ## Build the source archive and the wheel in dist/
	$(BIN)/python -m build

dist-check: $(DEV) redis ## Play a deal on the wheel, a git install, and the Docker image (needs root)
	$(BIN)/python -m scripts.dist_check $(ARGS)

redis: $(RUNTIME)
	@sh scripts/ensure-redis.sh $(BIN)/python

# The accessibility checker of the browser tests, which skip it on a machine without npm.
$(AXE): | $(VENV)
	! command -v npm >/dev/null || \
		npm install --silent --no-save --no-package-lock --prefix .venv axe-core@4.14.1

# The tools of the TypeScript client's test, which skips on a machine without npm.
$(TYPESCRIPT): tests/contract/typescript/package.json tests/contract/typescript/package-lock.json | $(VENV)
	mkdir -p $(@D) && cp $^ $(@D)
	! command -v npm >/dev/null || npm ci --silent --ignore-scripts --prefix $(@D)

$(VENV):
	@PYTHON="$(PYTHON)" sh scripts/make-venv.sh .venv
	@touch $@

$(RUNTIME): $(VENV) requirements/runtime.txt pyproject.toml
	$(INSTALL) --requirement requirements/runtime.txt
	$(INSTALL) --no-deps --editable .
	@touch $@

$(DEV): $(RUNTIME) requirements/dev.txt
	$(INSTALL) --requirement requirements/dev.txt
	@touch $@
