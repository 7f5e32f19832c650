import pytest

from hof_numba._search import runner


@pytest.fixture
def tiny_turns(monkeypatch):
    """Make even a small search pause, split and hand out its turns."""
    monkeypatch.setattr(runner, "TURN_WORK", 60)
