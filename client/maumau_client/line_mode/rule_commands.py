"""Line mode's commands for choosing, changing and saving a game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

from maumau_protocol import requests
from maumau_protocol.rules import ABOUT, CHOICES, TEXT_RULES, Rules, RuleValue, is_allowed
from maumau_protocol.rules.card_table import CARD_CHOICES, CARD_KEYS, LIST_KEYS, cards_of
from maumau_protocol.rules.rule_editing import with_card, with_rule
from maumau_protocol.rules.spelling import (
    NO,
    choice_of,
    nearest_selector,
    plain_name,
    selector_of,
)
from maumau_protocol.text import tidy
from maumau_protocol.views import Settings

from ..saved_games import Games
from ..session import Session
from ..start_options import Failure
from ..text import rules
from ..text.words import Words
from .typed_words import Lines, Reader

_FIGURES = {"seconds": "turn_seconds", "rounds": "match_rounds", "points": "match_points"}
_SETTINGS = ("preset", "game", "pace", *_FIGURES, *_FIGURES.values(), *ABOUT)
_MOST_PACE = 10


class RuleCommands:
    def __init__(
        self,
        session: Session,
        games: Games,
        words: Words,
        send: Callable[[requests.Request], Lines],
        ask_first: Callable[[str, Callable[[], Lines]], Lines],
    ) -> None:
        self._session = session
        self._games = games
        self._words = words
        self._read = Reader(words)
        self._send = send
        self._ask_first = ask_first

    def _settings(self) -> Settings:
        if (table := self._session.model.table) is None:
            raise Failure(self._words("refused.not_at_table"))
        return table.settings

    def playable(self, game: Rules) -> Rules:
        if problem := rules.impossible(self._words, game):
            raise Failure(problem)
        if not self._session.can_play(game):
            raise Failure(self._words("games.server_too_old"))
        return game

    def _adjust(self, **changes: Any) -> Lines:
        if "rules" in changes:
            self.playable(changes["rules"])
        if replace(settings := self._settings(), **changes) == settings:
            return [self._words("plain.unchanged")]
        return self._send(self._session.adjustment(**changes))

    def games(self) -> Iterator[str]:
        for game in self._games.all(Settings()):
            if self._session.can_play(game.settings.rules):
                about = game.problem or rules.about(self._words, game.settings.rules)
                yield f"{game.name}: {about}"
        yield self._words("plain.choose_game")

    def explain(self, name: str) -> Lines:
        game = self._games.named(name, Settings()).rules if name else self._session.model.rules
        return rules.explain(self._words.at(game), game)

    def save(self, text: str) -> Lines:
        name, settings = tidy(self._read.needed("save", text)), self._settings()

        def save() -> Lines:
            return [self._words("games.saved", name=name, path=self._games.save(name, settings))]

        if self._games.existing(name):
            return self._ask_first(self._words("games.replace", name=name), save)
        return save()

    def set(self, text: str) -> Lines:
        settings = self._settings()
        typed, given = self._read.split_name(text.replace("=", " ", 1), _SETTINGS)
        if not typed:
            return self._listing(settings)
        name = self._read.known(typed, _SETTINGS)
        if name in ("preset", "game"):
            game = self._games.named(self._read.needed("set", given), settings)
            return self._adjust(**{field.name: getattr(game, field.name) for field in fields(game)})
        if name == "pace":
            return self._pace(given)
        if name not in ABOUT:
            return self._adjust(**{_FIGURES.get(name, name): self._read.number("set", given)})
        return self._adjust(rules=with_rule(settings.rules, name, self._rule_value(name, given)))

    def _listing(self, settings: Settings) -> Iterator[str]:
        words, game = self._words, settings.rules
        yield f"{self._typed('game')}: {rules.preset(words, game)}"
        for word, name in _FIGURES.items():
            yield f"{self._typed(word)} ({words(f'form.{name}')}): {getattr(settings, name):g}"
        for name in (*rules.TABLE_RULES, *rules.RANK_RULES):
            held = rules.value(words, name, getattr(game, name))
            yield f"{name} ({words(f'rule.{name}')}): {held}"
        yield words("plain.settings")

    def _typed(self, word: str) -> str:
        return self._words.typed(word)

    def _pace(self, given: str) -> Lines:
        try:
            seconds = float(given.replace(",", "."))
        except ValueError:
            seconds = -1
        if not 0 <= seconds <= _MOST_PACE:
            raise self._takes("pace", range(_MOST_PACE + 1))
        return self._send(requests.Adjust(bot_delay=seconds))

    def _rule_value(self, name: str, given: str) -> RuleValue:
        if name not in TEXT_RULES:
            return self._choice(name, CHOICES[name], given)
        if not is_allowed(name, tidy(given)):
            raise Failure(self._words("plain.text_length", name=name, most=TEXT_RULES[name][-1]))
        return tidy(given)

    def _choice(self, name: str, choices: Sequence[RuleValue], given: str) -> RuleValue:
        """As in a rule file or as the client words it. A switch that is only named is turned on."""
        worded = {plain_name(rules.value(self._words, name, held)): held for held in choices}
        value = choice_of(choices, given or "yes")
        if value is None and (value := worded.get(plain_name(given))) is None:
            raise self._takes(name, choices)
        return value

    def _takes(self, name: str, choices: Sequence[RuleValue]) -> Failure:
        words = self._words
        shown = [rules.value(words, name, held) for held in choices]
        shown = [f'"{text}"' if " " in text else text for text in shown]
        if len(numbers := [c for c in choices if type(c) is int]) > 4:
            shown[-len(numbers) :] = [f"{numbers[0]} {words('file.to')} {numbers[-1]}"]
        return Failure(words("plain.values", name=self._typed(name), values=words.either(shown)))

    def card(self, text: str) -> Lines:
        """Such as "king of spades draw 5". A card alone is described."""
        game, parts = self._settings().rules, text.replace("=", " ").split()
        # The longest beginning that names cards, so that "king spades" is not just "king".
        cuts = [cut for cut in range(len(parts), 0, -1) if selector_of(" ".join(parts[:cut]))]
        if not parts:
            keys = [f"{self._typed(key)} ({self._words(f'card_key.{key}')})" for key in CARD_KEYS]
            return [self._words("plain.card_keys"), *keys]
        cut = cuts[0] if cuts else 1
        selector = self._selector(game, " ".join(parts[:cut]))
        if cut == len(parts):
            cards = sorted(cards_of(selector))
            return [f"{rules.card_line(self._words, game, card)}." for card in cards]
        key, given = self._read.known(parts[cut], CARD_KEYS), " ".join(parts[cut + 1 :])
        value: object
        if key not in LIST_KEYS:
            value = self._choice(key, CARD_CHOICES[key], given)
        elif self._read.meaning(self._read.needed("card", given), (*NO, "none")):
            value = []
        else:
            value = [self._selector(game, part) for part in given.split(",") if part.strip()]
        return self._adjust(rules=with_card(game, selector, key, value))

    def _selector(self, game: Rules, text: str) -> str:
        if (selector := selector_of(text)) is None:
            raise self._read.misspelled(text.strip(), nearest_selector(text))
        if not cards_of(selector) <= game.card_table().keys():
            missing = rules.selector(self._words, selector)
            raise Failure(self._words("impossible.card_not_in_pack", first=missing))
        return selector
