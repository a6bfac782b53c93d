"""What a round's views say, beyond what the rule cases check."""

import pytest

from maumau_protocol.views import CardNote, Fits
from maumau_server.game.views import hand_view, result_view, round_view, set_note
from maumau_server.refusal import Refusal
from tests.support.cases import action_of, after


def test_a_call_no_longer_shows_once_its_maker_has_drawn():
    hands = "KH 9S | KS 10C"
    assert round_view(after(hands, "Ann KH!")).called == (0,)
    assert round_view(after(hands, "Ann KH!, Bo KS, Ann draw", pile="7D")).called == ()


def test_that_anything_may_follow():
    cards = {"K": {"next": "any"}}
    assert round_view(after("KH 9S | KS 10C", "Ann KH!", cards=cards)).free


def test_that_the_points_were_doubled():
    assert result_view(after("AH JS | KS 10C", "Ann AH, Ann JS"), 1).doubled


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


def test_everyone_sees_a_demand_and_who_waits():
    rules = {"together": True, "skips_add": True, "cards": {"K": {"demand": True}}}
    round = after("8H 8S 8D KD 9C | 7D 9S KH JD 10D", "Ann 8H+8S+8D, Ann KD demands 9!", **rules)
    assert (round_view(round).demand, round_view(round).waiting) == ("9", (0, 1))
    assert hand_view(round, 0).fits == Fits(also=("9", "K"))


@pytest.mark.parametrize("rules", [{}, {"after_draw": "any"}, {"after_draw": "must"}])
def test_others_see_the_same_whether_or_not_the_drawn_card_fits(rules):
    def seen(drawn):
        round = after("KS 10S | 7D 8D", "", pile=drawn, **rules)
        round.hides_misfits = True
        moves = ["Ann draw"] if rules == {"after_draw": "must"} else ["Ann draw", "Ann pass"]
        return [(round.apply(action_of(m)), round_view(round), hand_view(round, 1)) for m in moves]

    assert seen("KH") == seen("KC")
