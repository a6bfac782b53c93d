import sys

import pytest

from tests.bench.soak import soak


@pytest.mark.skipif(sys.platform != "linux", reason="the soak reads /proc")
def test_real_links_through_cuts_and_a_kill_agree_with_the_store():
    counts = soak(rounds=8, cuts=6, kills=1, tables=2, calm=0)
    assert (counts["cuts"], counts["kills"]) == (6, 1)
    assert counts["rounds"] >= 8
