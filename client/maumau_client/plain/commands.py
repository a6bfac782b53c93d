"""What line mode understands."""

import re
from collections.abc import Callable, Iterable

from maumau_protocol import Offline, replies, requests
from maumau_protocol.cards import SUITS, Card
from maumau_protocol.support.spelling import YES, plain_name
from maumau_protocol.text import tidy_chat

from ..games import Games
from ..phrases import party, rules
from ..profile import FACES, Profile
from ..session import Session
from ..start_options import Failure
from ..words import LANGUAGES, Words
from .narrator import Narrator
from .party_commands import PartyCommands
from .rule_commands import RuleCommands
from .typed_cards import is_call, parse_card, parse_suit
from .typed_words import Reader
from .unanswered import Unanswered

Lines = Iterable[str]

_LONGEST_LINE = 500  # Fits a frame, whatever the letters.
_SHORT = {"d": "draw", "p": "pass", "m": "mau", "?": "help", "q": "quit", "exit": "quit"}
_HAND_OVER = ("hand_over", "handover", "übergeben", "uebergeben")


def is_yes(line: str) -> bool:
    return line.strip().lower() in (*YES, "j")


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
        self._read = read = Reader(words)
        self._wishing: tuple[Card, bool] | None = None  # A card that waits for its suit.
        self._answer: Callable[[str], Lines | None] | None = None  # It gets the next line.
        self._unanswered = Unanswered(session.link, words)
        self._send = send = self._unanswered.send
        self.quit = False
        self.hand_over = False  # Quit if that succeeds.
        games = Games(profile.folder, words)
        game = RuleCommands(session, games, words, send, self._ask_first)
        room = PartyCommands(session, games, words, send, game.playable)
        self._commands: dict[str, Callable[[str], Lines | None]] = {
            "draw": lambda _: session.draw(),
            "pass": lambda _: session.pass_(),
            "mau": lambda _: self._call(),
            "catch": lambda _: send(requests.Catch()),
            "hint": lambda _: send(requests.AskHint()),
            "hand": lambda _: narrator.hand(),
            "look": lambda _: narrator.look(),
            "players": lambda _: narrator.players(),
            "rules": lambda _: narrator.rules(),
            "start": lambda _: send(requests.Start()),
            "bot": self._bot,
            "remove": lambda name: send(requests.Remove(read.needed("remove", name))),
            "host": room.host,
            "games": lambda _: game.games(),
            "set": game.set,
            "card": game.card,
            "save": game.save,
            "say": lambda text: send(requests.Say(read.needed("say", text))),
            "react": lambda word: send(requests.React(read.known(word, requests.REACTIONS))),
            "join": lambda name: self._join(name, watch=False),
            "watch": lambda name: self._join(name, watch=True),
            "leave": lambda _: self._leave(),
            "scores": self._scores,
            "replay": self._replay,
            "tournament": lambda rest: room.tournament(rest) if rest else narrator.tournament(),
            "server": lambda _: party.server_lines(words, session),
            "move": lambda _: send(requests.AskMoveCode()),
            "standby": lambda _: room.standby(),
            "admin": room.admin,
            "bell": lambda _: self._bell(),
            "faces": self._faces,
            "help": lambda _: self._help(),
            "quit": lambda _: self._ask_to_quit(),
        }
        # Every language's words work in every language.
        self._names = _SHORT | {
            _first_word(language(f"command.{command}")): command
            for language in map(Words, LANGUAGES)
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
        except Failure as failure:
            return [str(failure)]

    def _run(self, line: str) -> Lines | None:
        self._session.take_over()
        answer, self._answer = self._answer, None
        if answer:
            return answer(line)
        word, _, rest = line.partition(" ")
        command = self._names.get(word.lower())
        # A table's own calls count, unless they would hide a command.
        calls = () if command else (self._model.rules.call_word, self._model.rules.last_call_word)
        if is_call(line, calls):
            return self._call()
        wishing, self._wishing = self._wishing, None
        if wishing and (suit := parse_suit(line, calls)):
            self._session.play(wishing[0], suit[0], wishing[1] or suit[1])
        elif typed := parse_card(line, calls):
            legal = self._model.legal
            if legal and typed.card in legal.need_wish and not typed.wish:
                self._wishing = typed.card, typed.call
                return [self._words("plain.which_suit")]
            self._session.play(*typed)
        elif command:
            return self._commands[command](rest)
        elif line:
            return [self._words("plain.unknown", text=line)]
        return None

    def _help(self) -> Lines:
        return [self._words("plain.cards"), *(self._words(f"command.{c}") for c in self._commands)]

    def _call(self) -> Lines:
        self._session.call()
        return [self._words("armed")] if self._session.armed else []

    def _ask_first(self, question: str, then: Callable[[], Lines]) -> Lines:
        self._answer = lambda line: then() if is_yes(line) else None
        return [self._words("plain.confirm", question=question)]

    def _leave(self) -> Lines:
        if question := self._session.reason_to_ask(quitting=False):
            return self._ask_first(self._words(question), lambda: self._send(requests.Leave()))
        return self._send(requests.Leave())

    def _ask_to_quit(self) -> Lines:
        if not (question := self._session.reason_to_ask(quitting=True)):
            self.quit = True
            return []
        standby = self._session.standby_to_hand_over_to

        def answer(line: str) -> None:
            self.quit = is_yes(line)
            self.hand_over = standby is not None and plain_name(line) in _HAND_OVER

        self._answer = answer
        lines = [self._words("plain.confirm", question=self._words(question))]
        return [*lines, self._words("plain.hand_over", name=standby)] if standby else lines

    def _bell(self) -> Lines:
        self._profile.remember(bell=not self._profile.preferences.bell)
        state = rules.value(self._words, "", self._profile.preferences.bell)
        return [f"{self._words('option.bell')}: {state}"]

    def _faces(self, typed: str) -> Lines:
        words = self._words
        translated = {words(f"value.{faces}").lower(): faces for faces in FACES} | {
            "tisch": "table"
        }
        word = self._read.needed("faces", typed).lower()
        chosen = self._read.known(translated.get(word, word), ("table", *FACES))
        self._profile.remember(faces=None if chosen == "table" else chosen)
        words.follow(self._model.rules, self._profile.preferences.faces)
        return [f"{words('rule.faces')}: {', '.join(map(words.suit, SUITS))}."]

    def _bot(self, rest: str) -> Lines:
        word, _, name = rest.partition(" ")
        if not word:
            return self._send(requests.AddBot())
        level = self._read.level(word)
        return self._send(requests.SetBot(name, level) if name else requests.AddBot(level))

    def _join(self, name: str, watch: bool) -> Lines:
        if name and not watch:
            return self._send(self._session.opening(name))
        here = self._model.table.name if self._model.table else None
        return self._send(requests.Join(name or here, watch))

    def _scores(self, rest: str) -> Lines:
        return self._send(requests.AskScores(self._read.number("scores", rest) if rest else None))

    def _replay(self, rest: str) -> Lines:
        if rest:
            return self._send(requests.AskReplay(self._read.number("replay", rest)))
        return self._send(requests.AskRounds())
