PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: run demo test test-all test-lowest lint screenshots fonts measure drill bench load mutate migration messages pins

run: $(READY)  ## Serve on http://127.0.0.1:8000. More flags: make run ARGS="--port 8080"
	$(BIN)/pbem serve $(ARGS)

demo: $(READY)  ## A throwaway site with a league, and a turn waiting in each game
	$(BIN)/pbem demo $(ARGS)

test: $(READY)  ## All that needs only Python. On PostgreSQL instead: ARGS=--postgresql
	@$(BIN)/python -m compileall -q pbem  # or each of the tests' many processes may do it anew
	$(PYTEST) -m "not heavy" $(ARGS)

test-all: test  ## Then the drills, and what needs Caddy, Chromium, PostgreSQL, PgBouncer, Dovecot or Roundcube
	$(PYTEST) -m heavy $(ARGS)

test-lowest:  ## The same as `make test`, with the lowest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear build/lowest
	sed -n 's/^    "\([a-z0-9-]*\)[^>]*>=\([0-9.]*\).*/\1==\2/p' pyproject.toml > build/lowest/pins.txt
	build/lowest/bin/pip install --quiet --constraint build/lowest/pins.txt --editable ".[dev]"
	$(MAKE) test BIN=build/lowest/bin READY=

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

screenshots: $(READY)  ## The README's pictures, and every page and mail in build/screenshots
	$(BIN)/python -m scripts.screenshots $(ARGS)

fonts: $(READY)  ## Cut the pages' fonts to the ranges that site.css names
	$(BIN)/pip install --quiet --constraint requirements.txt fonttools==4.69.1
	$(BIN)/python -m scripts.cut_fonts

measure: $(READY)  ## The figures about the games in docs/
	$(BIN)/python -m scripts.measure_games
	$(BIN)/python -m scripts.measure_conquest
	$(BIN)/python -m scripts.measure_plans
	$(BIN)/python -m scripts.count_taps
	$(BIN)/python -m scripts.measure_bots
	$(BIN)/python -m scripts.measure_phrasings

drill: $(READY)  ## Kill processes 200 times, restore and step the clock, on each database, and look for anything lost. Fewer: ARGS=20
	$(BIN)/python -m scripts.drill $(ARGS)

bench: $(READY)  ## The figures in docs/figures.md. Some only: make bench ARGS="phone turn"
	$(BIN)/python -m scripts.bench $(ARGS)

load: $(READY)  ## The turns a second that a large site holds. Smaller: ARGS="--players 2000 --seconds 10"
	$(BIN)/python -m scripts.load $(ARGS)

mutate: $(READY)  ## Plant small faults, and count those that the tests catch. Some only: ARGS="timing"
	$(BIN)/pip install --quiet --constraint requirements.txt mutmut==3.10.0
	$(BIN)/python -m scripts.mutate $(ARGS)

migration: $(READY)  ## make migration NAME="What it adds"
	$(BIN)/python -m scripts.draft_migration "$(NAME)"
	$(BIN)/ruff format pbem/db/migrations

messages: $(READY)  ## Bring pbem/translations up to date with the wording
	$(BIN)/python -m scripts.messages

pins:  ## Pin the newest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/pip install --quiet ".[dev]"
	build/pins/bin/pip freeze --exclude pbem | sed '/^backports.zstd/s/$$/; python_version < "3.14"/' > requirements.txt

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pbem needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@
