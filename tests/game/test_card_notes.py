import pytest

from maumau_protocol.views import CardNote, Fits
from maumau_server.game.card_notes import fits, why_not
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


@pytest.mark.parametrize(
    ("moves", "rules", "fitting", "reason"),
    [
        ("", {}, Fits("H", "9", also=("J",)), "no_match"),
        ("Ann JH wishes D", {}, Fits("D", also=("J",)), "wished_suit"),
        ("Ann 7H", {"stack_draws": True}, Fits(also=("7",)), "not_an_answer"),
        ("Ann KH", {"cards": {"K": {"next": "any"}}}, Fits(anything=True), "no_match"),
        (
            "Ann KH demands 9",
            {"cards": {"K": {"demand": True}}},
            Fits(also=("9", "K")),
            "demanded_rank",
        ),
        ("Ann draw", {}, Fits("H", "9", also=("J",)), "only_drawn_card"),
    ],
)
def test_what_fits_and_why_the_rest_does_not(moves, rules, fitting, reason):
    round = after("JH 7H KH | 7D 8D 9D", moves, pile="10H", **{"wish_on_wish": True} | rules)
    assert (fits(round), why_not(round)) == (fitting, reason)


@pytest.mark.parametrize(
    ("moves", "rules", "says"),
    [
        ("", {"cards": {"K": {"next": "any"}}}, {"follow": "any"}),
        (
            "",
            {"cards": {"K": {"skip": True}}, "stack_skips": False},
            {"victim": 1, "loses_turn": True, "another_turn": True},
        ),
        ("Ann AH", {"last_call": True}, {"last": "wins", "place": 1, "needs_call": True}),
        ("Ann AH", {"cards": {"K": {"wins": False}}}, {"last": "cannot_win"}),
        ("Ann 10H, Bo draw", {}, {"last": "call_owed"}),
        ("Ann 10H!, Bo draw", {}, {"last": "wins", "place": 1}),
    ],
)
def test_what_a_king_would_do(moves, rules, says):
    other = "10H" if "10H" in moves else "AH"
    round = after(f"KH {other} | 7D 8D", moves, pile="7C", **rules)
    assert set_note(round, 0, ["KH"]) == CardNote("KH", **says)


def test_only_the_first_one_out_wins_and_gets_a_bonus():
    rules = {"play_on": True, "cards": {"K": {"bonus": 9}}}
    round = after("AH KH | AS KS | 7D 8D | 7C 8C", "Ann AH, Ann KH", top="9H", **rules)
    round.hands[1].remove("AS")
    assert set_note(round, 1, ["KS"]) == CardNote("KS", last="goes_out", place=2)


def test_an_answer_passes_a_debt_on_or_cancels_it():
    round = after(
        "7H 9S 9C | 7D KH 9D | 8C 8D 8S",
        "Ann 7H",
        stack_draws=True,
        cards={"7": {"cancel": ["KH"]}},
    )
    assert hand_view(round, 1).notes == (
        CardNote("7D", passes_on=True, victim=2, draws=4, may_answer=True),
        CardNote("KH", cancels=True),
    )


def test_no_rank_is_offered_when_only_the_suit_fits():
    round = after("JS 7C 8C | 7D 8D 9D", "", top="JH", wish_on_wish=False)
    assert fits(round).rank is None


def test_the_rank_is_offered_although_the_top_cards_twin_does_not_fit():
    cards = {"J": {"on": "any"}, "JH": {"on": "any_but_wish"}}
    assert fits(after("JS 7C 8C | 7D 8D 9D", "", top="JH", cards=cards)).rank == "J"
