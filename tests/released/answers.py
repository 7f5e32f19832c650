"""Answers of any kind as plain data, to compare with what a release gave."""

import numpy as np
import pandas as pd
import pytest


def plain(value):
    """Any answer as lists, dicts, text and numbers."""
    if isinstance(value, pd.DataFrame):
        return plain({"(index)": list(value.index), **value.to_dict("list")})
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray | pd.Series):
        return [plain(item) for item in value]
    if pd.isna(value):
        return None
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, int | float) else str(value)


def facts(result, table):
    """All that a result makes public, but for the counts, which class weights once distorted."""
    of_feature = ["family", "columns", "negated", "order", "inverted", "constant"]
    of_feature += ["correct", "accuracy", "exact"]
    of_result = ["correct", "accuracy", "baseline", "n_ties", "order_range", "exact", "upper_bound"]
    return {
        **{name: getattr(result, name) for name in of_result},
        "features": [{name: getattr(f, name) for name in of_feature} for f in result.features],
        "rule": str(result.best),
        "evaluate": result.best.evaluate(table[:12]),
        "predict": result.best.predict(table[:12]),
    }


def rule_facts(result, table):
    """Also what a result has made public since commit 5371e33."""
    features = [(f.score, f.at_least, f.truth_table, f.conditions) for f in result.features]
    return facts(result, table), result.to_frame(), features, result.best.evaluate(table)


def assert_keeps(now, released):
    """The same, but that a table may gain columns, and a dict keys."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert_keeps(now[key], value)
    elif isinstance(released, list):
        for pair in zip(now, released, strict=True):
            assert_keeps(*pair)
    else:
        assert now == (pytest.approx(released, 1e-9) if isinstance(released, float) else released)
