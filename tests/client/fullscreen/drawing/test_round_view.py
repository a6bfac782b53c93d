import pytest

from tests.support.party import Party


@pytest.mark.parametrize(
    ("bots", "size", "round_table"),
    [(8, 80, True), (11, 80, True), (14, 80, False), (3, 70, False)],
)
def test_crowds_and_small_windows_get_a_line(sit, bots, size, round_table):
    ann = sit(Party(bots=["casual"] * bots), size=(size, 24))
    assert ("─ → ─" in ann.press("enter")) == round_table
    assert (
        all(name in ann.screen for name in ann.model.table.players if name != "Ann") or round_table
    )
