"""The forms as typed commands: a table's rules, what cards do, and a new tournament."""

import re
from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from typing import Any

from maumau_protocol.requests import BOT_LEVELS, TOURNAMENT_FORMATS
from maumau_protocol.rules import (
    CHOICES,
    PRESETS,
    TABLE_SETTINGS,
    TEXT_RULES,
    Rules,
    RuleValue,
    is_allowed,
)
from maumau_protocol.rules.card_table import CARD_CHOICES, CARD_KEYS, LIST_KEYS, cards_of
from maumau_protocol.rules.rule_editing import with_card, with_rule
from maumau_protocol.rules.shorthand import SHORTHAND, cards_meant, with_shorthand
from maumau_protocol.rules.spelling import (
    choice_of,
    meant_selector,
    plain_name,
    plural_rank,
    selector_of,
    two_readings,
)
from maumau_protocol.text import tidy
from maumau_protocol.views import Settings

from ..failure import Failure
from ..text import rules, stakes
from .action import number_in, one_of
from .mode import Mode
from .needs import table_of

_FIGURES = {
    "seconds": "turn_seconds",
    "rounds": "match_rounds",
    "points": "match_points",
    "grace": "call_seconds",
}
_PLAN_WORDS = (*TOURNAMENT_FORMATS, "stages", "bots")


def _editable(mode: Mode) -> list[str]:
    return [name for names in rules.topics(mode.words).values() for name in names]


def _adjust(mode: Mode, **changes: Any) -> None:
    def send() -> None:
        mode.send(mode.session.adjustment(**changes))

    table = table_of(mode)
    wanted = replace(table.settings, **changes)
    if problem := rules.impossible(mode.words, wanted):
        raise Failure(problem)
    if wanted == table.settings:
        raise mode.failure("plain.unchanged")
    if question := stakes.before_new_settings(mode.words, mode.session.model, wanted):
        mode.confirm(question, send)
    else:
        send()


def list_games(mode: Mode, argument: str) -> None:
    first, groups = mode.games.grouped(Settings())
    for game in first:
        mode.tell(f"{game.name}: {game.problem or rules.about(mode.words, game.settings.rules)}")
    for group, games in groups.items():
        mode.tell(f"{mode.words(f'games.{group}')}: {', '.join(game.name for game in games)}")
    mode.tell(mode.words("plain.choose_game"))


def explain(mode: Mode, name: str) -> None:
    game = mode.games.named(name, Settings()).rules if name else mode.session.model.rules
    mode.note("", rules.explain(mode.words.at(game), game))


def _split_name(mode: Mode, text: str, names: Collection[str]) -> tuple[str, str]:
    """A name of one or more words, and the rest, which is the last word if none is known."""
    parts = text.replace("=", " ", 1).split()
    for count in range(len(parts), 0, -1):
        if name := mode.words.meaning(" ".join(parts[:count]), names):
            return name, " ".join(parts[count:])
    return one_of(mode, " ".join(parts[:-1] or parts), names), ""


def set_rule(mode: Mode, text: str) -> None:
    settings, editable = table_of(mode).settings, _editable(mode)
    if not text:
        _list_settings(mode, settings)
        return
    names = ["preset", "game", "name", *_FIGURES, *_FIGURES.values(), *editable, *SHORTHAND]
    name, given = _split_name(mode, text, names)
    if name in ("preset", "game") and not given:
        list_games(mode, given)
    elif name in ("preset", "game"):
        game = mode.games.named(given, settings)
        _adjust(mode, **{field.name: getattr(game, field.name) for field in fields(game)})
    elif name in TEXT_RULES:
        if not is_allowed(name, tidy(given)):
            raise mode.failure("plain.text_length", name=name, most=TEXT_RULES[name][-1])
        _adjust(mode, rules=with_rule(settings.rules, name, tidy(given)))
    elif name in SHORTHAND:
        if not cards_meant(settings.rules, name):
            raise mode.failure("plain.no_such_cards")
        value = _choice(mode, name, CHOICES[name], given)
        _adjust(mode, rules=with_shorthand(settings.rules, name, value))
    elif name in editable:
        _adjust(
            mode, rules=with_rule(settings.rules, name, _choice(mode, name, CHOICES[name], given))
        )
    else:
        set_figure(mode, _FIGURES.get(name, name), given)


def seconds_in(text: str) -> float | None:
    """Such as "12", "12.5" or "12,5"."""
    if not re.fullmatch(r"[0-9]{0,9}[.,]?[0-9]{1,9}", text):
        return None
    seconds = float(text.replace(",", "."))
    return int(seconds) if seconds.is_integer() else seconds


def set_figure(mode: Mode, name: str, given: str) -> None:
    value = seconds_in(given) if name.endswith("seconds") else None
    if value is None:
        value = number_in(mode, "turn_time" if name == "turn_seconds" else "rules", given)
    if value > (most := TABLE_SETTINGS[name][0]):
        label, values = mode.words(f"form.{name}"), f"0 {mode.words('file.to')} {most}"
        raise mode.failure("plain.values", name=label, values=values)
    _adjust(mode, **{name: value})


def _list_settings(mode: Mode, settings: Settings) -> None:
    words, game = mode.words, settings.rules
    mode.tell(f"{words.typed('game')}: {rules.preset(words, game)}")
    for word, name in _FIGURES.items():
        mode.tell(f"{words.typed(word)} ({words(f'form.{name}')}): {getattr(settings, name):g}")
    for name, held in rules.card_switches(game).items():
        mode.tell(f"{name} ({words(f'rule.{name}')}): {rules.value(words, name, held)}")
    for name in _editable(mode):
        mode.tell(
            f"{name} ({words(f'rule.{name}')}): {rules.value(words, name, getattr(game, name))}"
        )
    mode.tell(words("plain.settings"))


def _choice(mode: Mode, name: str, choices: Sequence[RuleValue], given: str) -> RuleValue:
    """As in a rule file or as the client words it. A switch that is only named is turned on."""
    words = mode.words
    shown = [rules.value(words, name, held) for held in choices]
    value = choice_of(choices, given or "yes")
    if value is None:
        value = dict(zip(map(plain_name, shown), choices, strict=True)).get(plain_name(given))
    if value is not None:
        return value
    shown = [f'"{text}"' if " " in text else text for text in shown]
    if len(numbers := [c for c in choices if type(c) is int]) > 4:
        shown[-len(numbers) :] = [f"{numbers[0]} {words('file.to')} {numbers[-1]}"]
    raise mode.failure("plain.values", name=words.typed(name), values=words.either(shown))


def card(mode: Mode, text: str) -> None:
    """Such as "king of spades draw 5". A card alone is described."""
    words, game, parts = mode.words, table_of(mode).settings.rules, text.replace("=", " ").split()
    if not parts:
        keys = [f"{words.typed(key)} ({words.form('card_key', key, key=key)})" for key in CARD_KEYS]
        mode.note("", [words("plain.card_keys"), *keys])
        return
    # The longest beginning that names cards, so that "king spades" is not just "king".
    cut = next((cut for cut in range(len(parts), 0, -1) if selector_of(" ".join(parts[:cut]))), 1)
    selector = _selector(mode, game, " ".join(parts[:cut]))
    if cut == len(parts):
        mode.note("", [f"{rules.card_line(words, game, c)}." for c in sorted(cards_of(selector))])
        return
    key, given = one_of(mode, parts[cut], CARD_KEYS), " ".join(parts[cut + 1 :])
    value: object
    if key not in LIST_KEYS:
        value = _choice(mode, key, CARD_CHOICES[key], given)
    elif not given:
        raise mode.failure("plain.card_keys")
    elif words.meaning(given, ("no", "none")):
        value = []
    elif key == "stack" and words.meaning(given, ["yes"]):
        value = [selector]
    else:
        value = [_selector(mode, game, part) for part in given.split(",") if part.strip()]
    _adjust(mode, rules=with_card(game, selector, key, value))


def _selector(mode: Mode, game: Rules, text: str) -> str:
    if rank := plural_rank(text):
        raise mode.failure("file.unclear_card", given=text.strip(), rank=rank)
    if both := two_readings(text, game.faces):
        raise mode.failure("file.two_readings", given=text.strip(), first=both[0], second=both[1])
    if (selector := selector_of(text)) is None:
        near = meant_selector(text)
        raise mode.failure(
            "plain.nearest" if near else "plain.no_such", text=text.strip(), nearest=near
        )
    if not cards_of(selector) <= game.card_table().keys():
        missing = rules.selector(mode.words, selector)
        raise mode.failure("impossible.card_not_in_pack", first=missing)
    return selector


def open_tournament(mode: Mode, text: str) -> None:
    """[FORMAT] [SIZE [ROUNDS]] [GAME] [stages N] [bots [LEVEL]]"""
    details, rest = text.split(), []
    changes: dict[str, Any] = {}
    while details:
        match mode.words.meaning(word := details.pop(0), _PLAN_WORDS):
            case "stages":
                changes["stages"] = number_in(
                    mode, "open_tournament", details.pop(0) if details else ""
                )
            case "bots":
                has_level = details and not mode.words.meaning(details[0], _PLAN_WORDS)
                changes["bots"] = one_of(
                    mode, details.pop(0) if has_level else "normal", BOT_LEVELS
                )
            case None:
                rest.append(word)
            case format:
                changes["format"] = format
    if changes.keys() & {"stages", "bots"}:
        changes.setdefault("format", "league")
    for name in ("table_size", "rounds"):
        if rest and rest[0].isdigit() and rest[0] not in PRESETS:  # One is called 101.
            changes[name] = number_in(mode, "open_tournament", rest.pop(0))
    if rest:
        changes["rules"] = mode.games.named(" ".join(rest), Settings()).rules
    mode.send(replace(mode.session.tournament_plan(), **changes))
