"""The rule cases in tests/game/cases. Each is a deal, some moves, and how things then stand.

    rules      What differs from classic, as in a rule file. The hands give `hand_size`.
    hands      Ann's | Bo's | ... The last of them deals, so Ann starts.
    top, pile  The turned-up card, and as much of the draw pile as matters.
    shuffle    The cards that a shuffle brings to the top.
    moves      "Ann 7H", "Bo JC wishes D", "Cy draw". A "!" is a call sent with the card.
               "Ann 7H+7S" is a set, and a play may end in "demands 9" or "swaps Cy".

All that `replay --json` prints is checked. What a case leaves out must be as usual:

    then.refused              The last move's refusal (usually none).
    then.hands, .top, .pile   The cards, and the size of the draw pile.
    then.turn                 "Bo: 7S JD draw" is who moves, and all that they may do.
    then.suit                 The suit to follow, or "any" (usually the top card's).
    then.reversed, .owed      Usually false and 0.
    then.owes_call            Usually nobody.
    then.winner, .points      In place of the five above, once the round is over.
    then.demand, .bonus       Usually none.
    then.waiting              With `skips_add`: each seat's turns to wait (usually 0).
    then.places               With `play_on`.
"""

import json
import tomllib
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import get_args

from maumau_protocol.rules import PRESETS, Rules
from maumau_server.game.record import Record, to_json
from maumau_server.game.round import Round
from maumau_server.game.ruleset import Action, Verb
from maumau_server.refusal import Refusal
from tests.support.rounds import stacked_deck

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]
FILES = sorted((Path(__file__).parents[1] / "game" / "cases").glob("*.toml"))
CASES = dict(case for path in FILES for case in tomllib.loads(path.read_text("utf-8")).items())


def action_of(move):
    name, what, *rest = move.replace("!", "").split()
    if what in get_args(Verb):
        return Action(NAMES.index(name), what)
    (card, *more), choices = what.split("+"), dict(zip(rest[::2], rest[1::2], strict=True))
    wish, demand = choices.get("wishes"), choices.get("demands")
    other = NAMES.index(choices["swaps"]) if "swaps" in choices else None
    return Action(NAMES.index(name), "play", card, wish, "!" in move, tuple(more), demand, other)


def moves_of(case):
    return [action_of(move) for move in case.get("moves", "").split(",") if move]


def dealt(case):
    """The case's round, before its moves."""
    hands, changes = case["hands"].split("|"), dict(case.get("rules", {}))
    base = PRESETS[changes.pop("preset", "classic")]
    rules = Rules(**base.values() | changes | {"hand_size": len(hands[0].split())})

    def shuffle(cards):
        first = [card for card in case.get("shuffle", "").split() if card in cards]
        return first + sorted((Counter(cards) - Counter(first)).elements())

    deck = stacked_deck(hands, case["top"], case.get("pile", ""), rules)
    return Round(rules, len(hands), len(hands) - 1, deck, shuffle)


def played(case):
    """The case's round, after those of its moves that are allowed."""
    round = dealt(case)
    with suppress(Refusal):
        for action in moves_of(case):
            round.apply(action)
    return round


def after(hands, moves, top="9H", pile="", **rules):
    """A case written in a test."""
    return played({"hands": hands, "top": top, "pile": pile, "moves": moves, "rules": rules})


def record_of_case(case):
    """As plain JSON values."""
    round = played(case)
    names, moves = NAMES[: len(round.hands)], moves_of(case)
    record = Record(names, round.dealer, round.deck, moves, round.shuffles, round.rules)
    return json.loads(to_json(record))


def expected(case):
    """What `replay --json` must print."""

    def seats(names):
        return [NAMES.index(name) for name in names.split()]

    then = dict(case["then"])
    printed = {
        "applied": len(moves_of(case)) - ("refused" in then),
        "hands": [sorted(hand.replace("-", "").split()) for hand in then.pop("hands").split("|")],
        "top": then.pop("top"),
        "draw_pile": then.pop("pile"),
    }
    printed |= {key: then.pop(key) for key in ("refused", "demand", "bonus") if key in then}
    if "places" in then:
        printed["places"] = seats(then.pop("places"))
    if "winner" in then:
        printed |= {"winner": NAMES.index(then.pop("winner")), "points": then.pop("points")}
    else:
        name, *may = then.pop("turn").replace(":", "").split()
        suit = then.pop("suit", printed["top"][-1])
        if dealt(case).rules.skips_add:
            printed["waiting"] = then.pop("waiting", [0] * len(printed["hands"]))
        printed |= {
            "winner": None,
            "suit": None if suit == "any" else suit,
            "turn": NAMES.index(name),
            "direction": -1 if then.pop("reversed", False) else 1,
            "owed_cards": then.pop("owed", 0),
            "owes_call": seats(then.pop("owes_call", "")),
            "legal": {
                "cards": sorted(set(may) - {"draw", "pass"}),
                "draw": "draw" in may,
                "pass": "pass" in may,
            },
        }
    assert not then, "a key that nothing checks"
    return printed
