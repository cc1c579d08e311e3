# Each target does its own set-up. `make run DUMP=path` clusters a dump of your own.

PYTHON_VERSION := $(shell cat .python-version)
UV := $(or $(shell command -v uv),.local/uv/bin/uv)
INSTALLED := .venv/.installed

# The path reaches scripts through the environment, so that neither make nor a shell reads it.
override DUMP := $(value DUMP)
export DUMP

.PHONY: run ui test test-fast lint bench install

run: $(INSTALLED)
	@.venv/bin/python scripts/local_airflow.py run "$${DUMP:-include/sample/comments.csv}"

ui: $(INSTALLED)
	@.venv/bin/python scripts/local_airflow.py ui $(or $(PORT),8080)

test: $(INSTALLED)
	.venv/bin/pytest -n 2 --dist loadgroup

test-fast: $(INSTALLED)
	.venv/bin/pytest -n 2 --dist loadgroup -m "not server and not slow"

lint: $(INSTALLED)
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports --no-logo

bench: $(INSTALLED) | $(UV)
	"$(UV)" pip install --quiet --compile-bytecode --python .venv --group bench
	.venv/bin/python benchmarks/speed.py "$${DUMP:?give a dump: make bench DUMP=path}" $(ONLY)

install: $(INSTALLED)

# uv finds the right Python, or downloads it. The last line compiles the kernels once.
$(INSTALLED): requirements.txt pyproject.toml .python-version | $(UV)
	.venv/bin/python --version 2>&1 | grep -qF ' $(PYTHON_VERSION).' \
		|| "$(UV)" venv --quiet --clear --seed --python $(PYTHON_VERSION) .venv
	"$(UV)" pip install --quiet --compile-bytecode --python .venv -r requirements.txt -e .
	.venv/bin/python -m compileall -q plugins
	.venv/bin/python -c 'from microclust.library import warm; warm()'
	@touch $@

.local/uv/bin/uv:
	python3 -m venv .local/uv
	.local/uv/bin/pip install --quiet uv
