"""`replay`: check round records, or tell them in sentences."""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from maumau_protocol import events, rank_of, suit_of

from ..game.record import Record, RecordError, from_json
from ..game.round import Round
from ..refusal import Refusal
from .files import InputError, read_text

_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_RANKS = {"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"}
_WHY = {
    "turn": "",
    "penalty": " as a penalty",
    "last_card": ", as that card cannot win",
    "missed_call": " for not calling Mau-Mau",
}


@dataclass
class Replayed:
    record: Record
    round: Round
    refused: str | None


def replay(record: Record) -> Replayed:
    """Up to the first refused action."""
    round = record.deal()
    try:
        for action in record.actions:
            round.apply(action)
    except Refusal as refusal:
        return Replayed(record, round, refusal.code)
    return Replayed(record, round, None)


def outcome(replayed: Replayed) -> dict[str, object]:
    round = replayed.round
    found: dict[str, object] = {
        "applied": len(round.actions),
        "hands": [sorted(hand) for hand in round.hands],
        "top": round.top,
        "draw_pile": len(round.pile),
        "winner": round.winner,
    }
    if round.winner is None:
        legal = round.legal()
        found |= {
            "suit": round.suit,
            "turn": round.turn,
            "direction": round.direction,
            "owed_cards": round.owed_cards,
            "owes_call": sorted(round.owes_call),
            "legal": {"cards": sorted(legal.cards), "draw": legal.can_draw, "pass": legal.can_pass},
        }
    else:
        found["points"] = round.points()
    return found | ({"refused": replayed.refused} if replayed.refused else {})


def _card(card: str) -> str:
    rank = rank_of(card)
    return f"the {_RANKS.get(rank, rank)} of {_SUITS[suit_of(card)]}"


def _sentence(event: events.GameEvent, names: Sequence[str]) -> str:
    match event:
        case events.Dealt(dealer, top):
            return f"{names[dealer]} deals and turns up {_card(top)}."
        case events.Played(seat, card, wish):
            wishes = f" and wishes {_SUITS[wish]}" if wish else ""
            return f"{names[seat]} plays {_card(card)}{wishes}."
        case events.Drew(seat, count, why):
            cards = {0: "nothing", 1: "a card"}.get(count, f"{count} cards")
            return f"{names[seat]} draws {cards}{_WHY[why]}."
        case events.Passed(seat):
            return f"{names[seat]} keeps the card."
        case events.Skipped(seat):
            return f"{names[seat]} is skipped."
        case events.Reversed():
            return "Play changes direction."
        case events.Called(seat):
            return f"{names[seat]} calls Mau-Mau!"
        case events.Refilled(count):
            return f"The discards are shuffled into a new pile of {count}."
        case events.Forfeited(seat):
            return f"{names[seat]} leaves the round."
        case events.Won(seat):
            return f"{names[seat]} wins."


def story(replayed: Replayed) -> Iterator[str]:
    record, round = replayed.record, replayed.round
    names, changes = record.players, record.rules.changes().items()
    rules = record.rules.preset() or ", ".join(f"{name} = {json.dumps(v)}" for name, v in changes)
    yield f"Players: {', '.join(names)}. Rules: {rules}."
    for event in round.history:
        yield _sentence(event, names)
    if round.winner is not None:
        points = ", ".join(f"{n} {p}" for n, p in zip(names, round.points(), strict=True))
        yield f"Penalty points{', doubled' if round.doubled else ''}: {points}."
    if replayed.refused:
        number, action = len(round.actions) + 1, record.actions[len(round.actions)]
        tried = f"{action.do} {_card(action.card)}" if action.card else action.do
        why = replayed.refused.replace("_", " ")
        yield f"Action {number} is refused ({why}): {names[action.seat]} tries to {tried}."
    elif round.winner is None:
        yield f"The record ends with {names[round.turn]} to move."


def run(args: argparse.Namespace) -> int:
    reports, refused = [], False
    for number, line in enumerate(read_text(args.file).split("\n"), 1):
        if not line.strip():
            continue
        try:
            replayed = replay(from_json(line.strip()))
        except RecordError as error:
            raise InputError(f"{args.file}, line {number}: {error}.") from None
        refused |= replayed.refused is not None
        reports.append(json.dumps(outcome(replayed)) if args.json else "\n".join(story(replayed)))
    if reports:
        print(("\n" if args.json else "\n\n").join(reports))
    elif not args.json:
        print(f"{args.file} holds no rounds.")
    return int(refused)
