import pytest

from tests.support.screens import Seated


@pytest.fixture
def sit(tmp_path):
    return lambda party, name="Ann", **options: Seated(party, tmp_path, name, **options)
