# Each target makes .venv and installs what it needs, at the versions in constraints.txt.
PYTHON ?= python3
NEWEST_PYTHON ?= $(PYTHON)
BIN := .venv/bin

# The tests that show most of a change in a library, for the least compiling.
QUICK_TESTS := $(addprefix tests/test_,$(addsuffix .py,binarizer compiling conditions encoders \
	known_values memory other_libraries read_table read_formats read_layouts read_times \
	read_workbooks released results scikit_learn search_inputs search_command raw_columns \
	travelling_rules find_command applied_rules read_declared read_cells)) -k "not test_answers"
WORKERS ?= auto
PYTEST := pytest --numprocesses $(WORKERS) --dist worksteal
# Every core runs tests, so a library's idle threads must not spin.
test test-lowest test-newest: export OPENBLAS_NUM_THREADS := 1
test test-lowest test-newest: export OMP_WAIT_POLICY := passive

.PHONY: figures extended lab test test-lowest test-newest test-browser lint bench notebooks \
	docs install-newest

figures: .venv/has-paper  ## recompute the tables and figures in figures/
	$(BIN)/hof-numba paper --out figures
	$(BIN)/hof-numba lecture --out figures

extended: .venv/has-paper  ## also the study of the paper's open questions; up to a quarter of an hour
	$(BIN)/hof-numba paper --extended --out figures

# From the top folder, since JupyterLab follows no link out of the one that it starts in.
lab: .venv/has-paper .venv/has-notebooks  ## open the lessons
	$(BIN)/jupyter lab --LabApp.default_url=/lab/tree/notebooks/00_start_here.ipynb $(LAB_FLAGS)

docs: .venv/has-docs  ## build the site; open docs/_build/html/index.html
	rm -rf docs/_build docs/_reference
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs --doctree-dir docs/_build/doctrees \
		. docs/_build/html

test: .venv/has-paper .venv/has-test
	$(BIN)/$(PYTEST)

# Each keeps its own compiled code, so that the two can run side by side.
test-lowest test-newest: export NUMBA_CACHE_DIR = $(CURDIR)/.venv/$(subst test-,,$@)/kernels

test-lowest: .venv/lowest/ready  ## quick tests, at the lowest versions that pyproject.toml allows
	.venv/lowest/bin/$(PYTEST) $(QUICK_TESTS)

test-newest: install-newest  ## quick tests, at the newest versions that NEWEST_PYTHON can install
	.venv/newest/bin/$(PYTEST) $(QUICK_TESTS)

test-browser: .venv/has-test .venv/has-notebooks .venv/has-browser docs  ## needs Chromium
	$(BIN)/pytest $(wildcard tests/browser/test_*.py)

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# About twenty minutes, on an idle machine.
bench: .venv/has-paper .venv/has-test .venv/has-dask .venv/has-notebooks \
		.venv/peers .venv/old-numpy-peers .venv/old-numba-peers
	$(BIN)/python tests/benchmarks/run.py

notebooks: figures .venv/has-notebooks  ## run the lessons again, and keep their outputs
	HOF_NUMBA_STILL_PICTURES=1 $(BIN)/jupyter nbconvert --to notebook --execute --inplace \
		--ExecutePreprocessor.record_timing=False \
		--ExecutePreprocessor.store_widget_state=False notebooks/*.ipynb

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/lowest/ready: pyproject.toml | $(BIN)/python
	$(PYTHON) -m venv --clear $(@D)
	grep -oE '[a-z0-9-]+(\[[a-z]+\])?>=[0-9.]+' $< | sed -E 's/(\[.*\])?>=/==/' | grep -v hatchling > $(@D)/pins.txt
	$(@D)/bin/python -m pip install --quiet --no-compile --constraint $(@D)/pins.txt --editable ".[paper,test]"
	touch $@

install-newest: | $(BIN)/python
	$(NEWEST_PYTHON) -m venv --clear .venv/newest
	.venv/newest/bin/python -m pip install --quiet --no-compile --editable ".[paper,test]"

# The packages that the benchmark compares with. One that does not install is reported there.
.venv/peers: | $(BIN)/python
	$(PYTHON) -m venv $@
	-$@/bin/pip install --quiet fht-cpu==1.0.1
	-$@/bin/pip install --quiet pyfwht==2.0.1
	-$@/bin/pip install --quiet pyfim==6.28
	-$@/bin/pip install --quiet pycontree==1.0.8

# This one needs NumPy below 2.
.venv/old-numpy-peers: | $(BIN)/python
	$(PYTHON) -m venv $@
	-$@/bin/pip install --quiet pysubgroup==0.9.0

# This one pins its own Numba.
.venv/old-numba-peers: | $(BIN)/python
	$(PYTHON) -m venv $@
	-$@/bin/pip install --quiet optikon==0.4.0

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[$*]"
	touch $@

.NOTPARALLEL:
