import pytest

from tests.bench.soak import soak


@pytest.mark.slow
def test_real_links_through_cuts_a_kill_and_hand_overs_agree_with_the_store():
    counts = soak(rounds=8, cuts=6, kills=1, hand_overs=2, tables=2, calm=0)
    assert (counts["cuts"], counts["kills"], counts["hand_overs"]) == (6, 1, 2)
    assert counts["rounds"] >= 8
