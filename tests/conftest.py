import pytest

import hof_numba as hof
from hof_numba._search import scheduler


@pytest.fixture
def tiny_turns(monkeypatch):
    """Make even a small search pause, split and hand out its turns."""
    monkeypatch.setattr(scheduler, "TURN_WORK", 60)


@pytest.fixture
def read(tmp_path):
    """`read_table` of some text or bytes, in a file whose name says nothing of its format."""

    def read(content, **options):
        path = tmp_path / "table.data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return hof.read_table(path, **options)

    return read
