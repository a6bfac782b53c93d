import pytest

from maumau_protocol.views import CardNote
from maumau_server.game.views import hand_view, set_note
from maumau_server.refusal import Refusal
from tests.support.cases import after


def test_the_hand_names_the_rule_that_refuses_each_card():
    round = after("JH 9S | JS 10C", "Ann JH wishes D!", wish_on_wish=False)
    hand = hand_view(round, 1)
    assert (hand.notes, hand.why_not) == ((CardNote("JS", "not_on_wish"),), "wished_suit")


@pytest.mark.parametrize(
    ("hand", "cards", "rules", "says"),
    [
        ("KH 9S 10S", "KH", {}, {}),
        ("7H 7S 10S", "7H 7S", {}, {"victim": 1, "draws": 4}),
        ("7H 9S 10S", "7H", {"stack_draws": True}, {"victim": 1, "draws": 2, "may_answer": True}),
        ("8H 8S 10S", "8H 8S", {"skips_add": True}, {"victim": 1, "loses_turn": True, "skips": 2}),
        ("QH QS 10S", "QH", {}, {"reverse": True}),
        ("QH QS 10S", "QH QS", {}, {}),
        ("AH AS 10S", "AH AS", {}, {"cover": "once"}),
        ("AH AS AC", "AH AS AC", {}, {"last": "cannot_win"}),
        ("JH JS 10S", "JH JS", {}, {"wish": True}),
        ("JH JS JC", "JH JS JC", {}, {"last": "wins", "place": 1, "doubles": True}),
        (
            "KH KS KC",
            "KH KS KC",
            {"cards": {"KC": {"bonus": 9}}},
            {"last": "wins", "place": 1, "bonus": 9},
        ),
        ("KH KS 10S", "KH KS", {"cards": {"KS": {"hands": "swap"}}}, {"hands": "swap"}),
        ("KH KS 10S", "KH", {"cards": {"K": {"demand": True}}}, {"demand": True}),
        (
            "QH QS 10S",
            "QH QS",
            {"cards": {"Q": {"draw": 2, "target": "previous"}}},
            {"previous": 1, "previous_draws": 2, "other": 2, "other_draws": 2},
        ),
        ("7H 7S 7C", "7H 7S 7C", {"refill": False}, {"last": "wins", "place": 1}),
    ],
)
def test_what_a_card_or_a_set_would_do(hand, cards, rules, says):
    round = after(f"{hand} | 7D 8D 9D | 8C 9C 10C", "", together=True, **rules)
    first, *more = cards.split()
    assert set_note(round, 0, cards.split()) == CardNote(first, more=tuple(more), **says)


def test_a_note_warns_that_the_pile_runs_out():
    round = after("7H 9S | 7D 8D", "", refill=False)
    del round.pile[2:]
    assert set_note(round, 0, ["7H"]) == CardNote("7H", empties_pile=True)


@pytest.mark.parametrize(
    ("seat", "cards", "code"),
    [(1, ["9D"], "not_your_turn"), (0, [], "not_held"), (0, ["7H", "9S"], "not_a_set")],
)
def test_there_is_no_note_on_what_cannot_be_played(seat, cards, code):
    with pytest.raises(Refusal, match=code):
        set_note(after("7H 9S | 9D 8D", "", together=True), seat, cards)
