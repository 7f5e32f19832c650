# Each target makes .venv and installs what it needs, at the versions in constraints.txt.
PYTHON ?= python3
NEWEST_PYTHON ?= $(PYTHON)
BIN := .venv/bin

# The tests that show most of a change in a library, for the least compiling.
LIBRARY_TESTS := tests/test_released.py $(addprefix tests/,$(addsuffix .py, \
	$(addprefix cli/test_,apply apply_typed_rules find search) \
	$(addprefix encoding/test_,binarizer encoders) kernels/test_compiling \
	$(addprefix logic/test_,conditions text typed_values) models/test_scikit_learn \
	$(addprefix reading/test_read_,cells declared formats layouts table times workbooks) \
	$(addprefix results/test_,measured_rules ranked_results rules_on_other_rows) runtime/test_memory \
	$(addprefix search/,bits/test_inputs cuts/test_raw_columns cuts/test_restrictions test_other_libraries) \
	tables/test_known_values)) -k "not test_answers"
WORKERS ?= auto
PYTEST := pytest --numprocesses $(WORKERS) --dist worksteal
# Every core runs tests, so a library's idle threads must not spin.
test test-quick test-lowest test-newest: export OPENBLAS_NUM_THREADS := 1
test test-quick test-lowest test-newest: export OMP_WAIT_POLICY := passive
test-quick: export PYTHONDONTWRITEBYTECODE :=

.PHONY: figures extended lab test test-quick test-lowest test-newest test-browser lint bench \
	claims notebooks docs install-newest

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

test: .venv/has-paper .venv/has-test .venv/has-grading
	$(BIN)/$(PYTEST)

# A file that is slow as a whole is not even imported.
test-quick: .venv/has-paper .venv/has-test  ## all but the tests that are marked slow
	@$(BIN)/$(PYTEST) -m "not slow" $(patsubst %,--ignore=%,$(shell grep -rl '^pytestmark.*mark.slow' tests))

# Each keeps its own compiled code, so that the two can run side by side.
test-lowest test-newest: export NUMBA_CACHE_DIR = $(CURDIR)/.venv/$(subst test-,,$@)/kernels

test-lowest: .venv/lowest/ready  ## some tests, at the lowest versions that pyproject.toml allows
	.venv/lowest/bin/$(PYTEST) $(LIBRARY_TESTS)

test-newest: install-newest  ## some tests, at the newest versions that NEWEST_PYTHON can install
	.venv/newest/bin/$(PYTEST) $(LIBRARY_TESTS)

test-browser: .venv/has-test .venv/has-notebooks .venv/has-browser docs  ## needs Chromium
	$(BIN)/pytest $(wildcard tests/browser/test_*.py)

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Half an hour or more, on an idle machine.
bench: .venv/has-paper .venv/has-test .venv/has-dask .venv/has-notebooks \
		.venv/peers .venv/old-numpy-peers .venv/old-numba-peers
	$(BIN)/python tests/benchmarks/run.py

claims: .venv/has-paper  ## how often the p-values and intervals hold; about an hour
	OPENBLAS_NUM_THREADS=1 $(BIN)/python tests/benchmarks/claims.py

notebooks: figures .venv/has-notebooks  ## run the lessons again, and keep their outputs
	HOF_NUMBA_STILL_PICTURES=1 $(BIN)/jupyter nbconvert --to notebook --execute --inplace \
		--ExecutePreprocessor.record_timing=False \
		--ExecutePreprocessor.store_widget_state=False notebooks/[0-9]*.ipynb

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
