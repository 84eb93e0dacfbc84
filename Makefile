PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed

.PHONY: demo test axe lint wheels lock opensearch opensearch-stop

demo: $(READY)
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh examples/demo.sh

test: $(READY)
	$(BIN)/pytest

# Needs npm. The tests then check the accessibility of every view with axe-core.
axe: $(READY)
	npm install --silent --no-save --ignore-scripts --prefix .venv axe-core@4.14.1

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

wheels: $(READY)
	@PATH="$(CURDIR)/$(BIN):$$PATH" tools/check_wheels.sh

# Needs micromamba. Starts nodes on loopback and prints their URL; the tests then use them.
NODES ?= 1
opensearch:
	@$(PYTHON) tools/local_opensearch.py start --nodes $(NODES)

opensearch-stop:
	@$(PYTHON) tools/local_opensearch.py stop

# Needs uv. The file holds names and versions only, so that it installs from any mirror.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock --editable .
	touch $@
