from contextlib import closing

import pytest

from maumau_server.store.store import Store
from tests.support.stores import TimedStore, mid_round


@pytest.fixture
def folder(tmp_path):
    """With one round finished and one in progress."""
    with closing(Store(tmp_path / "data")) as store:
        mid_round(store)
    return tmp_path / "data"


@pytest.fixture
def store():
    with closing(TimedStore()) as store:
        yield store
