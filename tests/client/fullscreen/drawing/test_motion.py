from tests.support.looks import table_only


def test_a_card_flies_briefly_and_holds_up_no_key(four):
    party, ann, bo, *_ = four()
    ann.play("10H")
    party.wait(1)
    bo.play("7H")
    frames = set()
    for _ in range(6):
        frames.add(table_only(ann))
        assert ann.frame().asked.redraw_in < 0.1
        party.wait(0.039)
    assert len(frames) >= 4
    assert "K♦:" in ann.press("right")
    party.wait(0.1)
    ann.lines()
    assert ann.frame().asked.redraw_in > 0.1


def test_motion_can_be_switched_off(four):
    party, ann, *_ = four()
    ann.press("o", "end", "up", "up", "right", "escape", "d", "y")
    assert not ann.ui.profile.preferences.motion
    party.wait(0.1)
    still = table_only(ann)
    assert ann.frame().asked.redraw_in > 0.5
    party.wait(1)
    assert table_only(ann) == still
