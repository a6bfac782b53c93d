from maumau_protocol.rules import Rules
from tests.support.english import english
from tests.support.party import Party
from tests.support.scenes import win

TWO = Rules(hand_size=2)


def test_a_replay_shows_a_bots_move(sit):
    party = Party(TWO, ["casual"])
    win(party, ann := sit(party))
    assert "Hint" not in ann.press("v")
    assert "advice for Robo: draw" in ann.press("h")
    assert "no move" in ann.press("end")


def test_a_replay_plays_by_itself_to_its_end(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party), party.guest("Bo")
    party.deal("AH 10H", "7C JS")
    assert english("replay.step", step=1, steps=2) in ann.press("2", "1", "v", " ")
    party.wait(1)
    assert english("replay.step", step=2, steps=2) in ann.screen
    party.wait(1)
    assert "Space play by itself" in ann.screen


def test_a_large_replay_lays_the_hands_open_on_the_table(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party, size=(120, 40)), party.guest("Bo")
    party.deal("AH 10H", "7C JS")
    assert "│7 │J    │" in ann.press("2", "1", "v")
