PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
READY := .venv/ready

.PHONY: install demo neo4j test test-slow bench lint wheel-check lowest docs pins

install: $(READY)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11, 5) and "citewalk needs Python 3.11.5+")'
	@echo "Installing citewalk into .venv, which takes about half a minute."
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

$(READY): $(INSTALLED)
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable '.[dev]'
	@touch $@

demo: $(INSTALLED)
	@$(BIN)/citewalk demo
	@echo "These commands need citewalk on your PATH: source $(BIN)/activate"

neo4j: $(INSTALLED)
	@$(BIN)/citewalk neo4j

test: $(READY)
	$(BIN)/pytest -q -n 2 --durations=20 -m "not slow"

# Every test, with all its cases: also the benchmark and the coverage-guided fuzzers.
test-slow: $(READY)
	FULL=1 $(BIN)/pytest -q -n 2 --durations=20

# citewalk beside NetworkX, igraph and Cypher: about twenty minutes. `make bench ON=20000` is quick.
bench: $(READY)
	$(BIN)/python -m bench.scale $(ON)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The wheel, installed without the development dependencies and run outside the checkout.
wheel-check: $(READY)
	set -e; place=$$(mktemp -d); trap 'rm -rf "$$place" build' EXIT; \
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir "$$place" .; \
	$(PYTHON) -m venv "$$place/venv"; \
	"$$place/venv/bin/pip" install --quiet --no-compile --constraint constraints.txt "$$place"/citewalk-*.whl; \
	(cd "$$place" && venv/bin/citewalk demo | grep "3 results cite")

# The same with every dependency at the lowest version that pyproject.toml allows.
lowest: $(READY)
	set -e; place=$$(mktemp -d); trap 'rm -rf "$$place" build' EXIT; \
	$(PYTHON) -m venv "$$place/venv"; \
	$(BIN)/python -m tests.lowest pins > "$$place/pins.txt"; \
	"$$place/venv/bin/pip" install --quiet --no-compile --constraint "$$place/pins.txt" '.[parquet]'; \
	cp tests/lowest.py "$$place"; cd "$$place"; venv/bin/python lowest.py

# The command reference.
docs: $(READY)
	$(BIN)/typer citewalk.api.cli.main utils docs --name citewalk --title Commands --output docs/commands.md

# Pin the newest versions that pyproject.toml allows.
pins:
	set -e; place=$$(mktemp -d); trap 'rm -rf "$$place"' EXIT; \
	$(PYTHON) -m venv "$$place"; \
	"$$place/bin/pip" install --quiet --editable '.[dev]'; \
	"$$place/bin/pip" freeze --exclude-editable > constraints.txt
