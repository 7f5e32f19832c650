"""`assess`: its claims hold as often as it says, and its words say what a user must know."""

import pickle
import threading

import naive_cuts as naive
import numpy as np
import pandas as pd
import pytest
import simulations
from scipy.stats import binom
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import hof_numba as hof
from hof_numba._evaluation import searching_again
from hof_numba._evaluation.repeats import Folds, Resample, Shuffle
from hof_numba._runtime import batches, clock, executors

X, Y = hof.datasets.load("heart", named=True)
QUICKLY = {"max_order": 2, "n_repeats": 1, "n_resamples": 10}
RNG = np.random.default_rng(3)
NOISE = RNG.normal(size=(120, 4)), RNG.random(120) < 0.4


@pytest.fixture(scope="module")
def heart():
    return hof.assess(X, Y, ["and", "or"], **QUICKLY)


@pytest.mark.slow
@pytest.mark.parametrize("title", simulations.NOISE)
def test_on_noise_it_claims_nothing(title):
    options = {"max_order": 2, "n_permutations": 19, "n_repeats": 1}
    p_values, bounds, scores = np.transpose(
        [simulations.claims_on_noise(title, seed, **options) for seed in range(20)]
    )
    most = binom.ppf(0.995, 20, 0.05)
    assert (p_values <= bounds).all()
    assert (p_values <= 0.05).sum() <= most
    assert abs(scores.mean() - 0.5) < 3 * scores.std() / np.sqrt(20)


@pytest.mark.slow
def test_without_their_groups_the_same_patients_look_real():
    X, y, _ = simulations.NOISE["40 patients; the ill come more often"](np.random.default_rng(0))
    assert hof.assess(X, y, **QUICKLY).p_value <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize("n_visits", [1, 3])
def test_the_interval_holds_the_true_score_where_the_rule_is_unsteady(n_visits):
    holds = [simulations.interval_holds(simulations.WEAK, seed, n_visits) for seed in range(25)]
    assert np.mean(holds) >= 0.85


def test_the_result_and_the_rivals_are_those_of_find_rules(heart):
    assert heart.result == hof.find_rules(X, Y, ["and", "or"], max_order=2)
    assert heart.rivals.index.tolist() == list(heart.result.best.columns)
    for column, (score, rule, exact) in heart.rivals.iterrows():
        best = hof.find_rules(X.drop(columns=column), Y, ["and", "or"], max_order=2).best
        assert (score, rule, exact) == (best.score, best.rule, True)
    assert (heart.segments, heart.exact) == (None, True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_every_choice_is_made_again_in_each_fold(seed):
    """On columns of every kind, as scikit-learn would with the estimator."""
    rng = np.random.default_rng(seed)
    X, y = naive.random_table(rng, 90, 4)
    options = {"penalty": ["auto", 0][seed % 2], "max_order": 2, "cuts": ["all", 3][seed % 3 == 0]}
    found = hof.assess(X, y, ["and", "or"], n_repeats=1, n_resamples=3, n_permutations=3, **options)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    said = cross_val_predict(hof.RuleClassifier(["and", "or"], **options), X, y, cv=folds)
    (tn, fp), (fn, tp) = confusion_matrix(y, said)
    assert found.held_out["value"].iloc[:4].tolist() == [tp, fp, fn, tn]
    assert found.held_out.at["score", "value"] == pytest.approx(
        (tp / y.sum() + tn / (~y).sum()) / 2
    )
    assert (found.held_out["low"] <= found.held_out["high"]).all()


def test_repeats_do_not_narrow_the_intervals():
    once, often = (hof.assess(X, Y, max_order=1, n_repeats=n, n_resamples=0) for n in (1, 4))
    assert often.held_out.index.tolist() == [*once.result.best.report(X, Y).index, "score"]
    assert often.held_out.at["rows", "value"] == pytest.approx(len(Y))
    widths = [np.ptp(each.held_out.loc["score"]) for each in (once, often)]
    assert widths[1] == pytest.approx(widths[0], rel=0.25)


def test_shuffles_are_skipped_or_stop_once_the_answer_is_plain(heart):
    assert heart.p_value == heart.result.chance_bound
    assert not len(heart._checks.luck.scores)
    found = hof.assess(*NOISE, **QUICKLY)
    scores = found._checks.luck.scores
    assert (scores >= found.result.best.score).sum() == 10
    assert found.p_value == 10 / len(scores) > 0.05
    assert str(found).startswith("Luck alone could give such a rule: p = ")
    assert "no clear gain" in str(found)
    assert "irm" not in str(found)


@pytest.mark.slow
def test_shuffles_show_what_the_bound_cannot():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 3))
    y = rng.random(400) < np.where(X[:, 0] > 0, 0.7, 0.2)
    found = hof.assess(X, y, groups=np.arange(400) % 5, n_permutations=39, **QUICKLY)
    assert (found.result.chance_bound, found.p_value) == (1, 1 / 40)


def test_a_real_column_is_firm_and_its_twin_shakes_it():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 3)), columns=["a", "b", "c"])
    y = rng.random(300) < np.where(table["a"] > 0.5, 0.8, 0.1)
    found = hof.assess(table, y, max_order=1, n_repeats=1, n_resamples=20)
    share, low, high = found.stability.loc["a"]
    assert (share, found.stability.at["b", "share"]) == (1, 0)
    assert 0.2 < low <= 0.5 <= high < 0.8
    assert "\nFirm: a > " in str(found)
    table["twin"] = table["a"] + rng.normal(0, 0.02, 300)
    said = str(hof.assess(table, y, max_order=1, n_repeats=1, n_resamples=20))
    assert "\nNot firm: " in said
    assert "the best rule scores" in said


@pytest.mark.slow
def test_segments_are_counted_on_held_out_rows():
    found = hof.assess(*NOISE, top_k=3, penalty=0, score="precision", min_coverage=0.1, **QUICKLY)
    searched = found.result.report(*NOISE)
    assert found.segments.columns.tolist() == searched.columns[2:].tolist()
    assert found.segments.index.equals(searched.index)
    assert (found.segments["added_precision"] < searched["added_precision"] - 0.1).all()
    assert found.segments.iat[0, 2] == found.held_out.at["precision", "value"]
    assert "Held out, rule 3 adds rows that are" in str(found)


def test_a_constraint_that_fails_on_held_out_rows_is_named():
    found = hof.assess(X, Y, "or", score="specificity", min_recall=0.95, penalty=0, **QUICKLY)
    recall = found.held_out.at["recall", "value"]
    assert f"min_recall=0.95 is not met on held-out rows, where recall is {recall:.1%}" in str(
        found
    )


def test_a_shortfall_that_rounding_would_hide_is_said():
    found = hof.assess(X, Y, "or", score="specificity", min_recall=0.95, penalty=0, **QUICKLY)
    found.held_out.loc["recall", "value"] = 0.9498
    assert "where recall is just under 95.0%" in str(found)


SICK, ROWS = (Y == "present").to_numpy(), np.arange(len(Y))


@pytest.mark.parametrize(
    "leak",
    [
        SICK ^ (ROWS < 3),
        np.where(SICK, ROWS, np.nan),
        np.where(SICK, 100 + ROWS % 30, ROWS % 50),
        np.array(list("abcdef"))[2 * (ROWS % 3) + SICK],
    ],
    ids=["a few slips", "only gaps", "a cut", "codes"],
)
def test_a_leak_is_pointed_out(leak, heart):
    said = str(hof.assess(X.assign(bill=leak), Y, max_order=1, n_repeats=1, n_resamples=0))
    assert said.startswith("Column 'bill' predicts all but perfectly by itself")
    assert "leak" not in str(heart)


def test_an_id_that_repeats_is_pointed_out():
    table, options = X.assign(patient_id=ROWS % 90), {"max_order": 1, "n_resamples": 0}
    assert "'patient_id' looks like an ID that repeats" in str(hof.assess(table, Y, **options))
    said = str(hof.assess(table, Y, groups=table["patient_id"], **options))
    assert "looks like an ID" not in said
    assert "each of the 90 groups" in said


def test_groups_stay_whole_in_folds_shuffles_and_resamples():
    groups = np.random.default_rng(0).permutation(np.arange(30).repeat(1 + np.arange(30) % 4))
    labels, weights = groups < 11, np.full(len(groups), 3)
    held_out = np.array([fold.test for fold in Folds(labels, weights, groups=groups).split(5)])
    assert (held_out.sum(axis=0) == weights).all()
    assert (pd.Series(held_out.argmax(axis=0)).groupby(groups).nunique() == 1).all()
    assert (held_out[:, labels].sum(axis=1) > 0).all()
    donors = pd.Series(groups[Shuffle(0).by_group(groups)]).groupby(groups).unique()
    assert sorted(np.concatenate(donors.tolist())) == list(range(30))
    rows, new_groups = Resample(0).by_group(groups, labels)
    assert new_groups.max() == 29
    for group in range(30):
        drawn = rows[new_groups == group]
        assert drawn.tolist() == np.flatnonzero(groups == groups[drawn[0]]).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("searches_in_time", [0, 3, 8, 18, 30])
def test_what_the_time_limit_cuts_short_is_marked(searches_in_time, monkeypatch):
    now, solve = [0.0], searching_again.solve_for_rules

    def taking_a_second(*arguments):
        result = solve(*arguments)
        now[0] += 1
        return result

    monkeypatch.setattr(clock, "now", lambda: now[0])
    monkeypatch.setattr(searching_again, "solve_for_rules", taking_a_second)
    found = hof.assess(*NOISE, max_order=2, time_limit=searches_in_time + 0.5)
    assert now[0] <= searches_in_time + 1
    assert (found.result.exact, found.exact) == (True, False)
    assert found.p_value > 0.05
    assert "The checks were cut short" in str(found)
    assert "The checks were cut short" in found._repr_html_()


def test_with_no_time_at_all_there_are_no_figures():
    found = hof.assess(X, Y, time_limit=1e-9)
    assert found.held_out.isna().all(axis=None)
    assert found.stability["share"].isna().all()
    assert not found.rivals["exact"].any()
    assert "not proved best" in str(found)


def test_the_seed_decides(heart):
    again, other = (hof.assess(X, Y, ["and", "or"], random_state=n, **QUICKLY) for n in (0, 1))
    assert str(again) == str(pickle.loads(pickle.dumps(heart)))
    assert not other.held_out.equals(heart.held_out)


def test_names_stay_text():
    table = pd.DataFrame({"<b>$a$\x1b": SICK})
    found = hof.assess(table, Y.rename("<i>"), **QUICKLY)
    assert "<i>" not in found._repr_html_()
    assert "<b>$" not in found._repr_html_()
    assert found.rivals["rule"].tolist() == [None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_splits": 1}, "n_splits must be at least 2"),
        ({"n_splits": 121}, "rarer class has only 120 rows"),
        ({"n_resamples": -1}, "n_resamples must be at least 0"),
        ({"groups": ROWS % 3}, "only 3 groups.*Pass n_splits=3"),
        ({"groups": ROWS[1:]}, "270 rows but groups has 269"),
        ({"groups": np.where(ROWS, ROWS, np.nan)}, "groups is missing in 1 of 270"),
        ({"groups": "age"}, "not a column's name"),
        ({"max_ordr": 2}, "Did you mean 'max_order'"),
        ({"penalty": "none"}, "a number or 'auto'"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        hof.assess(X, Y, **options)


@pytest.mark.slow
def test_the_tests_of_bits_point_to_it_and_it_finds_two_interacting_genes():
    rng = np.random.default_rng(0)
    genes = rng.integers(3, size=(400, 8))
    y = ((genes[:, 2] == 1) ^ (genes[:, 5] == 1)) ^ (rng.random(400) < 0.15)
    found = hof.assess(genes, y, "xor", **QUICKLY)
    assert (found.result.best.columns, found.p_value < 0.001) == ((2, 5), True)
    for table in (genes, genes == 1):
        test = hof.permutation_test(table, y, "xor", n_permutations=3, max_order=2)
        folds = hof.cross_validate(table, y, n_splits=2, n_repeats=1, max_order=2)
        shown = [repr(test), test._repr_html_(), repr(folds), folds._repr_html_()]
        assert {"hof_numba.assess" in text for text in shown} == {table is genes}


def test_whole_weights_are_named_beside_the_p_value_that_rests_on_them():
    options = {"sample_weight": 100 + 7 * np.arange(120), "max_order": 1}
    as_copies = hof.assess(*NOISE, n_resamples=0, **options)
    stored = hof.SearchResult.from_dict(as_copies.result.to_dict())
    assert all("set survey_weights=True" in str(each) for each in (as_copies, stored))
    as_survey = hof.assess(*NOISE, n_resamples=0, survey_weights=True, **options)
    assert as_copies.p_value < 0.05 < as_survey.p_value
    assert "On the 120 rows that were searched, by their weights" in str(as_survey)


def test_parts_that_cannot_meet_the_constraints_are_left_out_and_counted():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 1))
    y = (x[:, 0] > 0) ^ (rng.random(200) < 0.1)
    reached = hof.find_rules(x, y).to_frame().iloc[0]
    wishes = {f"min_{name}": reached[name] - 0.005 for name in ("recall", "precision")}
    found = hof.assess(x, y, max_order=1, n_resamples=10, **wishes)
    assert found.stability.at[0, "share"] == 1
    assert found.held_out.at["rows", "value"] <= 200
    assert "of the 10 folds gave no rule" in str(found)
    assert "of the 10 resamples gave no rule" in str(found)


@pytest.fixture
def searches_on_threads(monkeypatch):
    """Share out every search, and list the threads that they ran on."""
    monkeypatch.setattr(batches, "_SHORTEST_ON_A_THREAD", 0)
    monkeypatch.setattr(batches, "_LONGEST_ON_A_THREAD", 100)
    names, solve = [], searching_again.solve_for_rules

    def recorded(*arguments):
        names.append(threading.current_thread().name)
        return solve(*arguments)

    monkeypatch.setattr(searching_again, "solve_for_rules", recorded)
    return names


@pytest.mark.slow
def test_sharing_searches_among_threads_changes_nothing(searches_on_threads):
    X, y = hof.datasets.load("heart")
    y = np.random.default_rng(0).permutation(y)  # so that the shuffles run, and stop early
    alone = hof.assess(X, y, n_resamples=10, n_jobs=1)
    assert set(searches_on_threads) == {"MainThread"}
    shared = hof.assess(X, y, n_resamples=10, n_jobs=2)
    assert len(set(searches_on_threads)) > 1
    assert (repr(shared), shared.p_value) == (repr(alone), alone.p_value)
    assert shared.held_out.equals(alone.held_out)
    assert shared.stability.equals(alone.stability)


@pytest.mark.usefixtures("searches_on_threads")
def test_ctrl_c_among_shared_searches_leaves_no_thread_behind(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    n_threads = threading.active_count()
    monkeypatch.setattr(executors, "_wait", interrupt)
    with pytest.raises(KeyboardInterrupt):
        hof.assess(*hof.datasets.load("heart"), n_jobs=2)
    assert threading.active_count() == n_threads
