PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

# Real news for `faults` and `bench`: any file that `hopperd replay` reads.
ARTICLES ?= $(wildcard ../shared/corpora/news/articles.jsonl.gz)

.PHONY: demo test lint faults bench clean

demo: $(VENV)/.demo
	$(BIN)/hopperd demo

# The stream tests mostly wait, so three processes suit two cores.
test: $(VENV)/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadfile

# The three source folders install under one name, so mypy sees them through a link with that name.
lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .mypy_root && ln -sfn .. .mypy_root/hopperd
	$(BIN)/mypy

faults: $(VENV)/.dev
	$(BIN)/python tests/support/fault_run.py $(ARTICLES)

bench: $(VENV)/.dev
	$(BIN)/python benchmarks/speed.py $(ARTICLES)

clean:
	rm -rf $(VENV) .mypy_root build dist

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[demo]"
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/.demo
