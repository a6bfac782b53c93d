import copy
import random
from collections import Counter
from dataclasses import replace
from itertools import chain

import pytest

from maumau_protocol.cards import SUITS, suit_of
from maumau_protocol.rules import CLASSIC, PRESETS
from maumau_server.bots import BOTS, search
from maumau_server.bots.memory import Memory
from maumau_server.bots.normal import hint
from maumau_server.bots.playout import MAX_MOVES, Deal, Players, Playout
from maumau_server.commands.simulate import interval, play_round
from maumau_server.game.round import Round
from maumau_server.game.ruleset import Action
from maumau_server.game.views import bot_view, round_view
from tests.support.cases import action_of, after
from tests.support.rounds import deal, random_action, random_game, stacked_deck


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(search, "EFFORT", 200)


def dealt(*hands, top="9H", pile=""):
    return Round(CLASSIC, len(hands), len(hands) - 1, stacked_deck(hands, top, pile), list)


def with_hidden_cards_swapped(round, rng):
    other = copy.deepcopy(round)
    places = [other.pile, *(hand for seat, hand in enumerate(other.hands) if seat != other.turn)]
    hidden = [card for place in places for card in place]
    rng.shuffle(hidden)
    for place in places:
        place[:] = [hidden.pop() for _ in place]
    other.deck = other.shuffles = None
    return other


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("level", BOTS)
def test_bots_play_any_rules_legally_and_blind(level, seed, hasty):
    rng = random.Random(seed)
    players = rng.choice([2, 3, 4, 9])
    round = deal(rng, players, random_game(rng, players))
    for move in range(150):
        if round.winner is not None:
            break
        action = BOTS[level](bot_view(round), random.Random(move))
        if move % 5 == 0:
            swapped = with_hidden_cards_swapped(round, rng)
            assert BOTS[level](bot_view(swapped), random.Random(move)) == action
        round.apply(Action(round.turn, "leave") if move == 20 else action)
        assert not round.owes_call


def choices(level, round):
    actions = (BOTS[level](bot_view(round), random.Random(seed)) for seed in range(600))
    return Counter((action.card or action.do, action.wish) for action in actions)


def test_random_takes_any_card_and_wish():
    counts = choices("random", dealt("7H 9S JC 8D 10D", "7C 8C 9C 10C QC"))
    assert set(counts) == {("7H", None), ("9S", None), *(("JC", suit) for suit in SUITS)}
    assert all(160 < counts[card, None] < 240 for card in ("7H", "9S"))


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("7H 9S JC 8D 10D", {("7H", None), ("9S", None)}),
        ("JS JC 7S 8D 10D", {("JS", "D"), ("JC", "D")}),
        ("7S 8S KS 8D 10D", {("draw", None)}),
    ],
)
def test_casual_keeps_its_jack_for_need(hand, expected):
    assert set(choices("casual", dealt(hand, "7C 8C 9C 10C QC"))) == expected


@pytest.mark.parametrize(
    ("preset", "rounds"), [("classic", 1500), ("party", 100), ("makao", 100), ("faraon", 200)]
)
def test_normal_beats_casual(preset, rounds):
    bots = ["normal", "casual"]
    winners = Counter(play_round(PRESETS[preset], bots, 5, n)[0] for n in range(rounds))
    assert interval(winners[0], rounds)[0] > 0.52


@pytest.mark.parametrize(
    ("preset", "hands", "moves", "move", "why"),
    [
        ("classic", "KS 8S 10C | 7D 8D 9D", "", "Ann draw", "nothing_fits"),
        ("classic", "KH 8S 10C | 7D 8D 9D", "", "Ann KH!", "only_card"),
        ("classic", "KH JS 10C | 7D 8D 9D", "", "Ann KH!", "saves_wild"),
        ("classic", "7H KH | 7D 8D", "", "Ann 7H!", "stops_next"),
        ("stacking", "7H KH 9S | 7D 8D 9D", "Ann 7H", "Bo 7D!", "answers"),
        ("party", "KH KS 3C | 7D 8D 9D", "", "Ann KH+KS!", "set"),
        ("party", "KH KS KC | 7D 8D 9D", "", "Ann KH+KC+KS!", "goes_out"),
        (
            "party",
            "3H 3S 3C 4C 5C | 7C KD QD 6D 5D",
            "Ann 3H+3S+3C",
            "Bo 7C swaps Ann!",
            "smaller_hand",
        ),
        ("makao", "JH 5S 5C 8D | 7D 5D 9D 10D", "", "Ann JH demands 5!", "only_card"),
    ],
)
def test_a_hint_is_normals_move_and_says_why(preset, hands, moves, move, why):
    told, meant = (
        hint(
            bot_view(
                after(hands, moves, "6H" if preset in ("party", "makao") else "9H", preset=preset)
            ),
            7,
        ),
        action_of(move),
    )
    names = ("do", "card", "wish", "more", "demand", "swap_with")
    assert [getattr(told, name) for name in names] == [getattr(meant, name) for name in names]
    assert (told.decision, told.why) == (7, why)


def test_the_interval_is_wilsons():
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def after_a_draw_on_hearts():
    round = dealt("7H 10H KH KS 10S", "7C 8C 9C KC QC", top="9H", pile="8D")
    round.apply(Action(0, "play", "10H"))
    round.apply(Action(1, "draw"))
    return round


def in_cards(playout, deal):
    pile, discards = ([playout.card[unit] for unit in units] for units in deal[1:3])
    return [playout.cards(hand) for hand in deal.hands], pile, discards


@pytest.mark.parametrize("seed", range(40))
def test_an_imagined_deal_has_every_card_once_and_hands_of_the_right_size(seed):
    rng = random.Random(seed)
    players = rng.choice([2, 3, 5])
    round = deal(rng, players, random_game(rng, players))
    playout = Playout(round.rules, players)
    while round.winner is None and len(round.actions) < 60:
        hands, pile, discards = in_cards(playout, Memory(bot_view(round), playout).imagine(rng))
        assert (list(map(len, hands)), discards) == (list(map(len, round.hands)), round.discards)
        assert Counter(chain(*hands, pile, discards)) == Counter(round.deck)
        round.apply(random_action(round, rng))


def test_hard_imagines_only_deals_that_agree_with_what_it_saw():
    round, rng = after_a_draw_on_hearts(), random.Random(0)
    playout = Playout(CLASSIC, 2)
    memory = Memory(bot_view(round), playout)
    for _ in range(200):
        hands, pile, discards = in_cards(playout, memory.imagine(rng))
        assert (set(hands[0]), len(hands[1]), discards) == (set(round.hands[0]), 6, ["9H", "10H"])
        assert sorted([*hands[0], *hands[1], *pile, *discards]) == sorted(round.deck)
        assert not [card for card in hands[1] if suit_of(card) == "H" or card[:-1] in ("10", "J")]


def test_hard_falls_back_on_the_rule_of_thumb_when_time_is_up():
    seen = bot_view(after_a_draw_on_hearts())
    assert search.choose_hard(seen, random.Random(0), until=0) == BOTS["normal"](seen, None)


def as_the_playout_knows(rules):
    cards = [replace(entry, demand=None, hands=None) for entry in rules.cards]
    names = ("together", "skips_add", "answer_must_match", "after_draw", "refill")
    return replace(rules, cards=cards, **{name: getattr(CLASSIC, name) for name in names})


@pytest.mark.parametrize("seed", range(300))
def test_the_playout_follows_the_rules_that_it_knows(seed):
    """Both play on from the same position by the same choices, and must offer the same ones."""
    rng = random.Random(seed)
    players = rng.choice([2, 2, 3, 4, 7])
    round = deal(rng, players, as_the_playout_knows(random_game(rng, players)))
    for move in range(rng.randrange(12)):
        if round.winner is None:
            leaves = move == 5 and players > 2
            round.apply(
                Action(round.turn, "leave") if leaves else BOTS["random"](bot_view(round), rng)
            )
    if round.winner is not None:
        return
    round.shuffle = lambda cards: sorted(cards, reverse=True)
    playout, view, already_out = Playout(round.rules, players), round_view(round), len(round.out)
    piles = [[playout.unit[card] for card in pile] for pile in (round.pile, round.discards)]
    position = Deal([playout.hand(hand) for hand in round.hands], *piles, {})

    def chooser(offers):
        chance = random.Random(seed)

        def choose(playable, hand, may_decline, rival, lack=""):
            cards = sorted(set(playout.cards(playable)))
            offers.append((cards, sorted(playout.cards(hand)), may_decline, rival))
            declines = may_decline and chance.random() < 0.2
            return 0 if declines else playout.unit[chance.choice(cards)]

        return choose

    def wish(hand, lack=""):
        return SUITS[max(1, len(playout.cards(hand))) % 4]

    real, imagined = [], []
    choose, first = chooser(real), BOTS["random"](bot_view(round), rng)
    round.apply(first)
    for _ in range(MAX_MOVES - 1):
        if round.out[already_out:]:
            break
        legal, seat, hand = round.legal(), round.turn, playout.hand(round.hands[round.turn])
        may_decline = (legal.can_draw or legal.can_pass) and not round.debt
        rival = len(round.hands[round.after(seat)])
        if unit := legal.cards and choose(playout.hand(legal.cards), hand, may_decline, rival):
            wished = wish(hand - unit) if playout.card[unit] in legal.need_wish else None
            round.apply(Action(seat, "play", playout.card[unit], wished, call=True))
        else:
            round.apply(Action(seat, "draw" if legal.can_draw else "pass"))

    everyone = Players(range(players), chooser(imagined), wish)
    start = (first.card, first.wish)
    out, _ = playout.next_out(
        view, position, start, everyone, lambda pile: pile.sort(key=playout.card.get)
    )
    assert out == next(iter(round.out[already_out:]), None)
    assert imagined[: len(real)] == real
