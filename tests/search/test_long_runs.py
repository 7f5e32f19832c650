"""Progress, time limits and Ctrl-C. The clock is a fake one: each look at it takes a step."""

import io
import itertools
import sys
import threading
import tracemalloc

import naive
import numpy as np
import pytest
from random_tables import awkward, noise
from scipy import sparse

import hof_numba as hof
from hof_numba._runtime import clock, forecast, progress
from hof_numba._search import scheduler

FAMILIES = ["and", "or", "xor"]
HOPELESS = noise(400, 60)


@pytest.fixture(autouse=True)
def fake_clock(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(clock, "now", lambda: next(ticks) / 10)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.slow
@pytest.mark.parametrize("method", ["auto", "exhaustive"])
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(12))
def test_the_upper_bound_is_true_wherever_the_search_stops(seed, family, method, monkeypatch):
    X, y = awkward(seed) if seed % 2 else noise(100, 20, seed)
    settings = {"top_k": 1 + seed % 3, "min_order": 2 + seed % 2, "method": method}
    full = hof.search(X, y, family, **settings)
    monkeypatch.setattr(scheduler, "TURN_WORK", 300)
    for limit in (0.01, 1, 2, 4, 8, 16):
        cut = hof.search(X, y, family, time_limit=limit, n_jobs=1 + seed % 2, **settings)
        assert cut.accuracy <= full.accuracy <= cut.upper_bound
        assert cut.exact == (cut.accuracy == cut.upper_bound)
        assert cut.best.order >= settings["min_order"]
        assert (cut.best.predict(X) == y).sum() == cut.correct
        assert cut.n_ties in (None, full.n_ties)
        for ours, true in zip(cut.features, full.features, strict=False):
            assert ours.correct == true.correct or not ours.exact


def test_a_search_cut_short_says_so_everywhere():
    result = hof.search(*HOPELESS, "xor", time_limit=2)
    assert not result.exact
    assert (result.n_ties, result.order_range) == (None, None)
    comparison = hof.compare(*HOPELESS, time_limit=0.3)
    by_order = hof.best_by_order(*HOPELESS, "xor", max_order=12, time_limit=9)
    stored = hof.SearchResult.from_dict(result.to_dict())
    for shown in (result, result.best, result.to_frame(), stored, comparison, by_order):
        assert "not proved" in repr(shown)
        assert "not proved" in shown._repr_html_()
    assert comparison["exact"].tolist() == [True, True, False, False, False]


@pytest.mark.slow
def test_shuffles_cut_short_count_against_the_rule():
    X, _ = HOPELESS
    y = X[:, 0] ^ X[:, 1] ^ (np.arange(400) % 7 == 0)  # decoding soon rules out a perfect score
    test = hof.permutation_test(X, y, "xor", n_permutations=3, max_order=None, time_limit=48)
    assert test.null_distribution.max() < test.observed.accuracy
    assert (test.exact, test.p_value) == (False, 1)
    assert "cut short" in test._repr_html_()


def test_short_rules_are_seen_before_time_runs_out():
    X, _ = HOPELESS
    result = hof.search(
        X, naive.value(X, "xor", [7, 30, 59]) ^ (np.arange(400) % 9 == 0), "xor", time_limit=12
    )
    assert result.best.columns == (7, 30, 59)


@pytest.mark.parametrize("table", [HOPELESS, noise(400, 200), hof.paper.encode("sonar")])
def test_a_hopeless_search_says_so_and_what_to_do(table):
    advice = r"would take .*(hours|days|years).*max_order.*time_limit"
    with pytest.raises(RuntimeWarning, match=advice):
        hof.search(*table, "xor")  # the tests turn warnings into errors, which ends it


def test_in_jupyter_the_warning_names_the_stop_button(monkeypatch):
    monkeypatch.setattr(forecast, "in_jupyter", lambda: True)
    with pytest.raises(RuntimeWarning, match="stop button"):
        hof.search(*HOPELESS, "xor", progress=False)


@pytest.mark.parametrize(
    "call",
    [hof.search, hof.find_rules, hof.assess, hof.permutation_test, hof.RuleClassifier().fit],
)
def test_stopping_gives_a_short_traceback(call, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(clock, "now", interrupt)
    with pytest.raises(KeyboardInterrupt) as stop:
        call(*HOPELESS, *["xor"] * (call.__name__ != "fit"))
    assert len(stop.traceback) == 2


def test_a_bar_with_the_best_rule_appears_after_a_second_in_a_terminal(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    hof.search(*noise(20, 3), "xor")
    hof.search(*HOPELESS, "xor", time_limit=12, progress=False)
    assert "best so far" not in sys.stderr.getvalue()
    hof.search(*HOPELESS, "xor", time_limit=12)
    assert "best so far" in sys.stderr.getvalue()


def test_no_bar_goes_into_a_log_unless_asked(capsys):
    hof.search(*HOPELESS, "xor", time_limit=12)
    assert "best so far" not in capsys.readouterr().err
    hof.search(*HOPELESS, "xor", time_limit=12, progress=True)
    assert "best so far" in capsys.readouterr().err


def test_ctrl_c_leaves_no_thread_behind_and_the_package_usable(monkeypatch):
    before, updates = hof.search(*noise(99, 26), "xor"), itertools.count()

    def interrupt(*arguments):
        if next(updates) == 12:
            assert [t for t in threading.enumerate() if t.name.startswith("hof_numba")]
            raise KeyboardInterrupt

    monkeypatch.setattr(progress.Progress, "update", interrupt)
    with pytest.raises(KeyboardInterrupt):
        hof.search(*HOPELESS, "xor", n_jobs=2)
    assert not [t for t in threading.enumerate() if t.name.startswith("hof_numba")]
    assert hof.search(*noise(99, 26), "xor") == before


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:This .* search would take")  # by the fake clock
@pytest.mark.parametrize(
    ("shape", "family", "planted", "max_order"),
    [
        *[((300, 20_000), family, (17, 19_999), 2) for family in FAMILIES],
        ((1000, 500), "xor", (3, 250, 499), 3),
        ((4000, 500), "and", (3, 70, 250, 499), None),
        ((1_000_000, 20), "or", (3, 7, 19), None),
    ],
)
def test_wide_and_tall_tables(shape, family, planted, max_order):
    X, _ = noise(*shape)
    y = naive.value(X, family, planted) ^ (np.arange(len(X)) % 50 == 0)
    result = hof.search(X, y, family, max_order=max_order)
    assert (result.best.columns, result.exact, result.accuracy) == (planted, True, 0.98)


def test_sparse_input_is_never_made_dense():
    rng, shape = np.random.default_rng(0), (100_000, 2000)
    places = np.unique(rng.integers(shape[0] * shape[1], size=200_000))
    X = sparse.csr_array((np.ones(len(places), bool), np.divmod(places, shape[1])), shape)
    y = X[:, [5, 1999]].sum(axis=1) > 0
    hof.search(X[:, :3], y, "or")  # compiling would count as memory
    tracemalloc.start()
    result = hof.search(X, y, "or", max_order=2)
    assert (result.best.predict(X) == y).all()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < shape[0] * shape[1] / 2
