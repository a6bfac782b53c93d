"""Round records: everything needed to play a round again. docs/records.md has the format."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from typing import Any

from maumau_protocol.cards import Card
from maumau_protocol.codec import ProtocolError, read, to_plain
from maumau_protocol.rules import CLASSIC, Rules, RulesError, is_allowed
from maumau_protocol.rules.card_table import CARD_KEYS, LIST_KEYS, CardRule
from maumau_protocol.rules.spelling import selector_of
from maumau_protocol.schema import schema
from maumau_protocol.text import scrub

from .round import Round
from .ruleset import Action, Shuffle, full_deck, has_enough_cards

FORMAT = 4


class RecordError(ValueError):
    """This is no valid record."""


@schema
class Record:
    players: tuple[str, ...]
    dealer: int
    deck: tuple[Card, ...]
    actions: tuple[Action, ...]
    shuffles: tuple[tuple[Card, ...], ...] = ()
    rules: Rules = CLASSIC

    def deal(self) -> Round:
        """The round before its first action, with the recorded shuffles to come."""
        shuffle = recorded_shuffles(self.shuffles)
        return Round(self.rules, len(self.players), self.dealer, self.deck, shuffle)


def record_of(round: Round, players: Sequence[str]) -> Record:
    actions, shuffles = tuple(round.actions), tuple(round.shuffles)
    return Record(tuple(players), round.dealer, round.deck, actions, shuffles, round.rules)


def recorded_shuffles(shuffles: Iterable[Sequence[Card]]) -> Shuffle:
    upcoming = enumerate(shuffles, 1)

    def shuffle(cards: list[Card]) -> list[Card]:
        number, shuffled = next(upcoming, (0, ()))
        if not number:
            raise RecordError("shuffles: the round needs more of them than are recorded")
        _compare(f"shuffle {number}", shuffled, cards)
        return list(shuffled)

    return shuffle


def _compare(what: str, found: Sequence[Card], expected: Sequence[Card]) -> None:
    have, want = Counter(found), Counter(expected)
    faults = [
        f"{label} {' '.join(sorted(cards.elements())[:8])}"
        for label, cards in (("missing", want - have), ("extra", have - want))
        if cards
    ]
    if faults:
        raise RecordError(f"{what} has the wrong cards: {'; '.join(faults)}")


def to_json(record: Record, **extra: object) -> str:
    rules = record.rules.changes()
    named = {"game": rules.pop("name")} if record.rules.name else {}
    plain = {"format": FORMAT, **extra, **named, "rules": {}, "shuffles": ()}
    plain |= to_plain(record) | {"rules": rules}
    return json.dumps(plain, default=to_plain)


def from_json(line: str) -> Record:
    """Read a record, or raise RecordError.

    A shuffle's cards can only be checked when the round reaches it.
    """
    try:
        plain = json.loads(line)
    except json.JSONDecodeError as error:
        raise RecordError(f"not one line of JSON: {error.msg} at column {error.colno}") from None
    except (ValueError, RecursionError):
        raise RecordError("not JSON that can be read: too deep, or a number too long") from None
    if not isinstance(plain, dict):
        raise RecordError("not a JSON object")
    if "format" not in plain:
        raise RecordError(f'"format": {FORMAT} is missing')
    if type(plain["format"]) is not int:
        raise RecordError(f"format: expected a whole number, as in {FORMAT}")
    if not 1 <= plain["format"] <= FORMAT:
        raise RecordError(f"format {plain['format']} is unknown; this release reads 1 to {FORMAT}")
    if isinstance(plain.get("rules"), dict):
        plain["rules"] = _as_on_the_wire(plain["rules"], plain.get("game"))
    try:
        if isinstance(plain.get("actions"), list):
            for number, action in enumerate(plain["actions"], 1):
                _check_action(number, action)
        record = read(Record, plain)
        record.rules.check()
    except (ProtocolError, RulesError) as error:
        raise RecordError(str(error)) from None
    _check_table(record)
    return record if plain["format"] >= 4 else from_before_format_4(record)


def from_before_format_4(record: Record) -> Record:
    """Until then, "catch" was the word for what is now "catch_or_move"."""
    if record.rules.call != "catch":
        return record
    return replace(record, rules=replace(record.rules, call="catch_or_move"))


def _as_on_the_wire(rules: dict[str, Any], game: object) -> dict[str, Any]:
    """A record has its cards as a rule file does, by selector, and the wire has them in a list."""
    _known_keys(rules, CLASSIC.values(), "unknown rule")
    cards = rules.get("cards", {})
    if not isinstance(cards, dict):
        raise RecordError("cards: expected an object")
    named = {"name": game} if is_allowed("name", game) else {}
    return named | rules | {"cards": [_card_entry(*entry) for entry in cards.items()]}


def _card_entry(selector: str, keys: object) -> dict[str, Any]:
    card = selector_of(selector)
    if card is None:
        raise RecordError(f'cards: unknown card "{scrub(selector)[:40]}"')
    if not isinstance(keys, dict):
        raise RecordError(f"{card}: expected an object")
    _known_keys(keys, CARD_KEYS, f"{card}: unknown key")
    try:
        entry = to_plain(read(CardRule, keys | {"card": card}))
    except ProtocolError as error:
        raise RecordError(f"{card}: {error}") from None
    for key in entry.keys() & LIST_KEYS:
        entry[key] = [selector_of(listed) or listed[:40] for listed in entry[key]]
    return entry


def _known_keys(plain: object, known: Iterable[str], complaint: str) -> None:
    if isinstance(plain, dict) and (unknown := sorted(plain.keys() - set(known))):
        raise RecordError(f'{complaint} "{scrub(unknown[0])[:40]}"')


def _check_action(number: int, plain: Any) -> None:
    _known_keys(plain, [field.name for field in fields(Action)], f"action {number}: unknown key")
    try:
        action = read(Action, plain)
    except ProtocolError as error:
        raise RecordError(f"action {number}: {error}") from None
    if action.do == "play" and action.card is None:
        raise RecordError(f"action {number}: a play needs a card")
    if action.do != "play" and action != Action(action.seat, action.do, call=action.call):
        raise RecordError(f"action {number}: only a play has cards, a wish, a demand or a swap")


def _check_table(record: Record) -> None:
    players = len(record.players)
    if players < 2:
        raise RecordError("players: a round needs two or more")
    seats = [("dealer", record.dealer)]
    for number, action in enumerate(record.actions, 1):
        seats.append((f"action {number}", max(action.seat, action.swap_with or 0)))
    for what, seat in seats:
        if seat >= players:
            raise RecordError(f"{what}: there is no seat {seat} among {players} players")
    if not has_enough_cards(record.rules, players):
        raise RecordError(f"decks: {record.rules.decks} cannot deal to {players} players")
    _compare("the deck", record.deck, full_deck(record.rules, players))
