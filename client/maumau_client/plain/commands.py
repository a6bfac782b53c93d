"""What line mode understands."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from maumau_protocol import Offline, replies, requests
from maumau_protocol.cards import SUITS, Card
from maumau_protocol.rules import CHOICES, PRESETS, Rules
from maumau_protocol.support.spelling import YES, nearest, plain_name, rule_value
from maumau_protocol.text import tidy_chat

from ..phrases import rules
from ..profile import Profile
from ..session import Session
from ..words import LANGUAGES, Words
from .narrator import Narrator
from .typed_cards import is_call, parse_card, parse_suit
from .unanswered import Unanswered

Lines = Iterable[str]

_LONGEST_LINE = 500  # Fits a frame, whatever the letters.
_SHORT = {"d": "draw", "p": "pass", "m": "mau", "?": "help", "q": "quit", "exit": "quit"}
_FIGURES = {"seconds": "turn_seconds", "rounds": "match_rounds", "points": "match_points"}
_TOURNAMENT: dict[str, requests.Request] = {
    "enter": requests.EnterTournament(),
    "withdraw": requests.Withdraw(),
    "start": requests.StartTournament(),
}


class Misspelled(Exception):
    """The message tells the player how to type it."""


def _first_word(usage: str) -> str:
    return re.split(r"[ :]", usage)[0]


class Commands:
    def __init__(
        self, session: Session, narrator: Narrator, profile: Profile, words: Words
    ) -> None:
        self._session = session
        self._model = session.model
        self._profile = profile
        self._words = words
        self._wishing: tuple[Card, bool] | None = None  # A card that waits for its suit.
        self._confirming: Callable[[], Lines] | None = None
        self._unanswered = Unanswered(session.link, words)
        self.quit = False
        self._commands: dict[str, Callable[[str], Lines | None]] = {
            "draw": lambda _: session.draw(),
            "pass": lambda _: session.pass_(),
            "mau": lambda _: self._call(),
            "catch": lambda _: self._send(requests.Catch()),
            "hint": lambda _: self._send(requests.AskHint()),
            "hand": lambda _: narrator.hand(),
            "look": lambda _: narrator.look(),
            "players": lambda _: narrator.players(),
            "rules": lambda _: narrator.rules(),
            "start": lambda _: self._send(requests.Start()),
            "bot": self._bot,
            "remove": lambda name: self._send(requests.Remove(self._needed("remove", name))),
            "set": self._set,
            "say": lambda text: self._send(requests.Say(self._needed("say", text))),
            "react": lambda word: self._send(requests.React(self._known(word, requests.REACTIONS))),
            "join": lambda name: self._join(name, watch=False),
            "watch": lambda name: self._join(name, watch=True),
            "leave": lambda _: self._ask_first(False, lambda: self._send(requests.Leave())),
            "scores": lambda _: self._send(requests.AskScores()),
            "replay": self._replay,
            "tournament": lambda rest: self._tournament(rest) if rest else narrator.tournament(),
            "bell": lambda _: self._bell(),
            "help": lambda _: [
                words("plain.cards"),
                *(words(f"command.{c}") for c in self._commands),
            ],
            "quit": lambda _: self._ask_first(True, self._quit),
        }
        # Every language's words work in every language.
        self._names = _SHORT | {
            _first_word(Words(language)(f"command.{command}")): command
            for language in LANGUAGES
            for command in self._commands
        }

    def completions(self) -> list[str]:
        words, legal = self._words, self._model.legal
        if self._wishing:
            return [words.suit(suit) for suit in SUITS]
        cards = [words.card(card).lower() for card in legal.cards] if legal else []
        return cards + [_first_word(words(f"command.{command}")) for command in self._commands]

    def received(self, message: replies.Reply | Offline) -> list[str]:
        lines = self._unanswered.received(message)
        if isinstance(message, replies.Replay):
            told = message.start + len(message.steps)
            if message.start < told < message.length:
                lines += self._send(requests.AskReplay(message.info.record, told))
        return lines

    @property
    def awaits_replay(self) -> bool:
        return self._unanswered.awaits(replies.Replay)

    def run(self, line: str) -> list[str]:
        """Returns what to say at once. The server's answers come by themselves."""
        if len(line) > _LONGEST_LINE:
            return [self._words("plain.too_long")]
        try:
            return list(self._run(tidy_chat(line)) or ())
        except Misspelled as error:
            return [str(error)]

    def _run(self, line: str) -> Lines | None:
        self._session.take_over()
        confirming, self._confirming = self._confirming, None
        if confirming:
            return confirming() if line.lower() in (*YES, "j") else None
        if is_call(line):
            return self._call()
        wishing, self._wishing = self._wishing, None
        if wishing and (suit := parse_suit(line)):
            self._session.play(wishing[0], suit[0], wishing[1] or suit[1])
            return None
        if typed := parse_card(line):
            legal = self._model.legal
            if legal and typed.card in legal.need_wish and not typed.wish:
                self._wishing = typed.card, typed.call
                return [self._words("plain.which_suit")]
            self._session.play(*typed)
            return None
        word, _, rest = line.partition(" ")
        if command := self._names.get(word.lower()):
            return self._commands[command](rest)
        return [self._words("plain.unknown", text=line)] if line else None

    def _send(self, request: requests.Request) -> Lines:
        return self._unanswered.send(request)

    def _usage(self, command: str) -> Misspelled:
        return Misspelled(self._words("plain.usage", usage=self._words(f"command.{command}")))

    def _needed(self, command: str, text: str) -> str:
        if not text:
            raise self._usage(command)
        return text

    def _number(self, command: str, text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", text):
            raise self._usage(command)
        return int(text)

    def _known(self, word: str, known: Iterable[str]) -> str:
        if plain_name(word) not in known:
            raise Misspelled(self._words("plain.nearest", text=word, nearest=nearest(word, known)))
        return plain_name(word)

    def _call(self) -> Lines:
        self._session.call()
        return [self._words("armed")] if self._session.armed else []

    def _ask_first(self, quitting: bool, then: Callable[[], Lines]) -> Lines:
        if question := self._session.reason_to_ask(quitting):
            self._confirming = then
            return [self._words("plain.confirm", question=self._words(question))]
        return then()

    def _quit(self) -> Lines:
        self.quit = True
        return []

    def _bell(self) -> Lines:
        self._profile.remember(bell=not self._profile.preferences.bell)
        state = rules.value(self._words, "", self._profile.preferences.bell)
        return [f"{self._words('option.bell')}: {state}"]

    def _bot(self, rest: str) -> Lines:
        word, _, name = rest.partition(" ")
        if not word:
            return self._send(requests.AddBot())
        levels = {self._words(f"level.{level}"): level for level in requests.BOT_LEVELS}
        level = self._known(levels.get(word.lower(), word), requests.BOT_LEVELS)
        return self._send(requests.SetBot(name, level) if name else requests.AddBot(level))

    def _join(self, name: str, watch: bool) -> Lines:
        here = self._model.table.name if self._model.table else None
        return self._send(requests.Join(name or here, watch, create=bool(name) and not watch))

    def _replay(self, rest: str) -> Lines:
        if rest:
            return self._send(requests.AskReplay(self._number("replay", rest)))
        return self._send(requests.AskRounds())

    def _set(self, rest: str) -> Lines:
        if self._model.table is None:
            return [self._words("refused.not_at_table")]
        word, _, given = rest.replace("=", " ").strip().rpartition(" ")
        name = self._known(self._needed("set", word), ["preset", *_FIGURES, *CHOICES])
        settings = self._model.table.settings
        changes: dict[str, Any]
        if name in _FIGURES:
            changes = {} if name == "seconds" else {"match_rounds": 0, "match_points": 0}
            changes[_FIGURES[name]] = self._number("set", given)
        elif name == "preset":
            changes = {"rules": PRESETS[self._known(given, PRESETS)]}
        else:
            changes = {"rules": self._with_rule(settings.rules, name, given)}
        return self._send(requests.Configure(replace(settings, **changes)))

    def _with_rule(self, before: Rules, name: str, given: str) -> Rules:
        words = self._words
        value: Any = rule_value(name, given)
        if value is None:
            choices = [str(choice).lower() for choice in CHOICES[name][:14]]
            raise Misspelled(words("plain.values", name=name, values=words.either(choices)))
        after = replace(before, **{name: value})
        if problem := rules.impossible(words, after):
            raise Misspelled(problem)
        return after

    def _tournament(self, rest: str) -> Lines:
        word, *details = rest.split()
        if (word := self._known(word, ["open", *_TOURNAMENT])) != "open":
            return self._send(_TOURNAMENT[word])
        figures = [self._number("tournament", figure) for figure in details[:2]]
        plan = requests.OpenTournament(self._session.rules_at_hand())
        if details[2:]:
            plan = replace(plan, rules=PRESETS[self._known(details[2], PRESETS)])
        sizes: dict[str, Any] = dict(zip(("table_size", "rounds"), figures, strict=False))
        return self._send(replace(plan, **sizes))
