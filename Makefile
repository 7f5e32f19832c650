# Each target makes .venv and installs what it needs, at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: figures extended lab test test-browser lint bench notebooks

figures: .venv/has-paper  ## recompute the tables and figures in figures/
	$(BIN)/hof-numba paper --out figures
	$(BIN)/hof-numba lecture --out figures

extended: .venv/has-paper  ## also the study of the paper's open questions; some minutes
	$(BIN)/hof-numba paper --extended --out figures

lab: .venv/has-paper .venv/has-notebooks  ## open the lessons
	$(BIN)/jupyter lab $(LAB_FLAGS) notebooks

test: .venv/has-paper .venv/has-test
	$(BIN)/pytest

test-browser: .venv/has-test .venv/has-notebooks .venv/has-browser  ## needs Chromium
	$(BIN)/pytest tests/browser/test_explorers_in_jupyterlab.py

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# About twenty minutes, on an idle machine.
bench: .venv/has-paper .venv/has-test .venv/has-dask .venv/has-notebooks .venv/peers .venv/old-numpy-peers
	$(BIN)/python tests/benchmarks/run.py

notebooks: figures .venv/has-notebooks  ## run the lessons again, and keep their outputs
	HOF_NUMBA_STILL_PICTURES=1 $(BIN)/jupyter nbconvert --to notebook --execute --inplace \
		--ExecutePreprocessor.record_timing=False \
		--ExecutePreprocessor.store_widget_state=False notebooks/*.ipynb

$(BIN)/python:
	$(PYTHON) -m venv .venv

# The packages that the benchmark compares with. One that does not install is reported there.
.venv/peers: | $(BIN)/python
	$(PYTHON) -m venv $@
	-$@/bin/pip install --quiet fht-cpu==1.0.1
	-$@/bin/pip install --quiet pyfwht==2.0.1
	-$@/bin/pip install --quiet pyfim==6.28

# This one needs NumPy below 2.
.venv/old-numpy-peers: | $(BIN)/python
	$(PYTHON) -m venv $@
	-$@/bin/pip install --quiet pysubgroup==0.9.0

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[$*]"
	touch $@

.NOTPARALLEL:
