"""`replay`: check round records, or tell them in sentences."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from maumau_protocol import Rules, events, rank_of, suit_of
from maumau_protocol.cards import JOKER
from maumau_protocol.codes import DrawReason
from maumau_protocol.rules.loose_toml import toml_value
from maumau_protocol.system.command_line import folder
from maumau_protocol.system.files import decode, line_of

from ..game import scoring
from ..game.record import Record, RecordError, from_json
from ..game.round import Round
from ..refusal import Refusal
from . import InputError

_SUITS = {
    "french": {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"},
    "german": {"C": "acorns", "D": "bells", "H": "hearts", "S": "leaves"},
    "swiss": {"C": "acorns", "D": "bells", "H": "roses", "S": "shields"},
}
_RANKS = {
    "french": {"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"},
    "german": {"J": "Unter", "Q": "Ober", "K": "King", "A": "Ace"},
    "swiss": {"10": "Banner", "J": "Under", "Q": "Ober", "K": "King", "A": "Ace"},
}
_WHY: dict[DrawReason, str] = {
    "turn": "",
    "penalty": " as a penalty",
    "last_card": ", as that card cannot win",
    "missed_call": " for not calling {call}",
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
    if round.rules.play_on:
        found["places"] = list(round.places or round.out)
    if round.winner is None:
        legal = round.legal()
        found |= {
            "suit": suit_of(round.follow) if round.follow else None,
            "turn": round.turn,
            "direction": round.direction,
            "owed_cards": round.debt.cards if round.debt else 0,
            "owes_call": sorted(round.owes_call),
            "legal": {"cards": sorted(legal.cards), "draw": legal.can_draw, "pass": legal.can_pass},
        }
        if round.demand:
            found["demand"] = round.demand
        if round.rules.skips_add:
            found["waiting"] = [round.waiting.get(seat, 0) for seat in range(len(round.hands))]
    else:
        found["points"] = scoring.points(round)
        if bonus := scoring.bonus(round):
            found["bonus"] = bonus
    return found | ({"refused": replayed.refused} if replayed.refused else {})


def _card(card: str, rules: Rules) -> str:
    if card == JOKER:
        return "a joker"
    rank = rank_of(card)
    return f"the {_RANKS[rules.faces].get(rank, rank)} of {_SUITS[rules.faces][suit_of(card)]}"


def _cards(cards: Sequence[str], rules: Rules) -> str:
    return ", then ".join(_card(card, rules) for card in cards)


def _call(rules: Rules, last: bool) -> str:
    return rules.last_call_word if last else rules.call_word


def _sentence(event: events.GameEvent, names: Sequence[str], rules: Rules) -> str:
    match event:
        case events.Dealt(dealer, top, covered):
            return f"{names[dealer]} deals and turns up {_cards((*covered, top), rules)}."
        case events.Played(seat, card, wish, cancels, more, demand):
            asks = f" and wishes {_SUITS[rules.faces][wish]}" if wish else ""
            if demand:
                asks = f" and demands {_RANKS[rules.faces].get(demand, demand)}s"
            plays = "jumps in with" if event.jump else "cancels it with" if cancels else "plays"
            return f"{names[seat]} {plays} {_cards((card, *more), rules)}{asks}."
        case events.Drew(seat, count, why, last):
            cards = {0: "nothing", 1: "a card"}.get(count, f"{count} cards")
            return f"{names[seat]} draws {cards}{_WHY[why].format(call=_call(rules, last))}."
        case events.Passed(seat):
            return f"{names[seat]} keeps the card."
        case events.Skipped(seat, waits):
            return f"{names[seat]} is skipped{f', with {waits} more to wait' if waits else ''}."
        case events.Swapped(seat, other):
            return f"{names[seat]} swaps hands with {names[other]}."
        case events.Rotated():
            return "Every hand moves on by one player."
        case events.Reversed():
            return "Play changes direction."
        case events.Called(seat, last):
            return f"{names[seat]} calls {_call(rules, last)}!"
        case events.Refilled(count):
            return f"The discards are shuffled into a new pile of {count}."
        case events.Forfeited(seat):
            return f"{names[seat]} leaves the round."
        case events.WentOut(seat, place):
            return f"{names[seat]} is out, in place {place}."
        case events.Stopped(empty_pile):
            cause = "The pile is used up" if empty_pile else "The round is stopped"
            return f"{cause}, so the fewest cards decide."
        case events.Won(seat):
            return f"{names[seat]} wins."


def story(replayed: Replayed) -> Iterator[str]:
    record, round = replayed.record, replayed.round
    names, rules = record.players, record.rules
    changes = ", ".join(f"{name} = {toml_value(value)}" for name, value in rules.changes().items())
    yield f"Players: {', '.join(names)}. Rules: {rules.preset() or changes}."
    for event in round.history:
        yield _sentence(event, names, rules)
    if round.winner is not None:
        if rules.play_on:
            yield f"Places: {', '.join(names[seat] for seat in round.places)}."
        points = ", ".join(f"{n} {p}" for n, p in zip(names, scoring.points(round), strict=True))
        yield f"Penalty points{', doubled' if round.doubled else ''}: {points}."
        if bonus := scoring.bonus(round):
            yield f"{names[round.winner]} has a bonus of {bonus}."
    if replayed.refused:
        number, action = len(round.actions) + 1, record.actions[len(round.actions)]
        tried = f"{action.do} {_cards(action.cards, rules)}" if action.card else action.do
        why = replayed.refused.replace("_", " ")
        yield f"Action {number} is refused ({why}): {names[action.seat]} tries to {tried}."
    elif round.winner is None:
        yield f"The record ends with {names[round.turn]} to move."


def _read_text(name: str) -> str:
    """The file's text with plain line ends. "-" is standard input."""
    try:
        return decode(sys.stdin.buffer.read() if name == "-" else folder(name).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        where = f"{name}, line {line_of(error)}"
        raise InputError(f"{where}: this is not UTF-8 text. Save the file as UTF-8.") from None


def run(args: argparse.Namespace) -> int:
    reports, refused = [], False
    for number, line in enumerate(_read_text(args.file).split("\n"), 1):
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
