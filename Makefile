PYTHON ?= python3
BIN := .venv/bin

.PHONY: install install-encoder run test test-scores test-cluster test-encoder lint format docs dist

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev,benchmarks]'
	$(BIN)/python -m discproj_spark.text.parser_models
	touch $@

# PyTorch, transformers and peft, for the large transformer and for fine-tuning.
# The packed environment never holds them.
install-encoder: .venv/encoder-installed

.venv/encoder-installed: .venv/installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[encoder]'
	touch $@

run: install
	$(BIN)/discproj run $(ARGS)

test: install
	$(BIN)/pytest

test-scores: install
	$(BIN)/pytest -m scores

# YARN and HDFS, a standalone cluster, Delta's JARs, an S3 server, Airflow, killed runs, the wheel.
test-cluster: install dist .cluster/installed
	$(BIN)/pytest -m cluster --numprocesses 2 --dist loadfile

test-encoder: install-encoder
	$(BIN)/pytest -m encoder

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: install
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# The files that are generated from schemas/, the settings and the list of stages.
docs: install
	$(BIN)/python docs/generate.py

# The wheel, and for spark-submit an environment with that wheel and spaCy's models in it.
dist: dist/discproj-env.tar.gz

SOURCES := $(shell find discproj_spark conf schemas -name __pycache__ -prune -o -type f -print)

dist/discproj-env.tar.gz: .venv/installed $(SOURCES)
	rm -rf dist
	$(BIN)/python -m build --wheel --outdir dist .
	$(BIN)/python -m venv dist/env
	dist/env/bin/python -m pip install --quiet --constraint constraints.txt dist/*.whl
	dist/env/bin/python -m discproj_spark.text.parser_models
	$(BIN)/venv-pack --quiet --prefix dist/env --compress-level 1 --output $@ \
		--exclude '*/pyspark/jars/*'
	chmod a+r $@

.cluster/installed: tests/cluster/install.sh tests/cluster/pom.xml | .venv/installed
	bash tests/cluster/install.sh
	touch $@
