import re

import pytest

from maumau_protocol.rules import Rules
from tests.support.party import Party


def where(guest, text):
    return next((line.index(text), y) for y, line in enumerate(guest.lines()) if text in line)


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (200, 50)])
def test_the_others_sit_clockwise_round_the_piles(four, size):
    _, ann, *_ = four(size=size)
    ann.model.log.clear()
    me, bo, cleo, dev, pile = (where(ann, t) for t in ("► You", "Bo", "Cleo", "Dev", " 11 "))
    assert bo[0] < pile[0] < dev[0]
    assert cleo[1] < pile[1] < me[1]
    assert dev[0] - bo[0] > size[0] * 2 // 5


def test_the_ring_turns_with_the_direction(four):
    party, ann, *_ = four(Rules(reverse_rank="10"))
    assert re.search("┌.*→.*┐", ann.screen)
    ann.play("10H")
    party.wait(1)
    assert re.search("┌─+ ← [^→]*┐", ann.screen)
    assert "► Dev" in ann.screen


def test_discards_show_and_sevens_grow_into_a_stack(four):
    party, ann, bo, cleo, dev = four()
    ann.play("10H")
    for count, (player, card) in enumerate([(bo, "7H"), (cleo, "7C"), (dev, "7D")], 1):
        player.play(card)
        party.wait(1)
        assert f" {'▌▌' * count} {2 * count} to draw" in ann.screen
    assert "│10│7 │7 │7    │" in ann.screen


def test_the_pile_shows_its_key_when_only_drawing_is_left(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party), party.guest("Bo")
    party.deal("7C 8C", "7D 8D")
    assert "└─ D ─┘" in ann.screen
