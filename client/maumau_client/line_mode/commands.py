"""What line mode understands."""

import difflib
import re
from collections.abc import Callable

from maumau_protocol import Offline, replies, requests
from maumau_protocol.cards import SUITS, Card
from maumau_protocol.rules.spelling import YES, nearest
from maumau_protocol.text import name_key, tidy_chat

from ..profile import FACES, Profile
from ..saved_games import Games
from ..session import Session
from ..start_options import Failure
from ..text import party, rules
from ..text.words import Words
from .narrator import Narrator
from .party_commands import PartyCommands
from .rule_commands import RuleCommands
from .typed_cards import CardReader
from .typed_words import Lines, Reader
from .unanswered import Unanswered

_LONGEST_LINE = 500  # Fits a frame, whatever the letters.
_SHORT = {"d": "draw", "p": "pass", "m": "mau", "?": "help", "q": "quit", "exit": "quit"}
_LIKENESS = 0.7  # A word that is less like any command may have been meant as a card.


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
        self._cards = CardReader(words)
        self._wishing: tuple[Card, bool] | None = None  # A card that waits for its suit.
        self._wishing_for = 0  # That turn's decision.
        self._answer: Callable[[str], Lines | None] | None = None  # It gets the next line.
        self._unanswered = Unanswered(session.link, words)
        self._send = send = self._unanswered.send
        self.quit = False
        self.hand_over = False  # Quit if that succeeds.
        games = Games(profile.folder, words)
        game = RuleCommands(session, games, words, send, self._ask_first)
        room = PartyCommands(session, games, words, send, game.playable, self._ask_first)
        self._commands: dict[str, Callable[[str], Lines | None]] = {
            "draw": lambda _: session.draw(),
            "pass": lambda _: session.pass_(),
            "mau": lambda _: self._call(),
            "catch": lambda _: send(requests.Catch()),
            "hint": lambda _: send(requests.AskHint()),
            "hand": lambda _: narrator.hand(),
            "look": lambda _: narrator.look(),
            "players": lambda _: narrator.players(),
            "sheet": lambda _: narrator.sheet(),
            "rules": game.explain,
            "start": lambda _: send(requests.Start()),
            "bot": self._bot,
            "remove": lambda name: send(requests.Remove(read.needed("remove", name))),
            "host": room.host,
            "games": lambda _: game.games(),
            "set": game.set,
            "card": game.card,
            "save": game.save,
            "say": lambda text: send(requests.Say(read.needed("say", text))),
            "react": self._react,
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
            "help": self._help,
            "quit": lambda _: self._ask_to_quit(),
        }
        # Every language's words work in every language.
        self._names = _SHORT | {
            _first_word(usage): command
            for command in self._commands
            for usage in words.spellings("", f"command.{command}")
        }

    def completions(self) -> list[str]:
        words, legal = self._words, self._model.legal
        if self._wishing:
            return [words.suit(suit) for suit in SUITS]
        cards = [words.card(card).lower() for card in legal.cards] if legal else []
        return cards + self._own_names()

    def _own_names(self) -> list[str]:
        return [_first_word(self._words(f"command.{command}")) for command in self._commands]

    def received(self, message: replies.Reply | Offline) -> list[str]:
        lines = self._unanswered.received(message)
        if isinstance(message, replies.Replay):
            told = message.start + len(message.steps)
            if message.start < told < message.length:
                lines += self._send(requests.AskReplay(message.info.record, told))
        elif isinstance(message, replies.Refused):
            lines += self._nearest_name(message.code)
        return lines

    def _nearest_name(self, refusal: str) -> list[str]:
        table, lobby = self._model.table, self._model.lobby
        match refusal, self._unanswered.last:
            case "no_such_table", requests.Join(table=str(typed)) if lobby:
                names = [listed.name for listed in lobby.tables]
            case "no_such_player", requests.ManageTable(do="let_in", name=typed) if table:
                names = list(table.removed)
            case (
                "no_such_player",
                requests.ManageTable(name=typed)
                | requests.Remove(name=typed)
                | requests.SetBot(name=typed),
            ) if table:
                names = [seat.name for seat in table.seats]
            case _:
                return []
        near = nearest(typed, names) if names else typed
        return [self._words("nearest", name=near)] if name_key(near) != name_key(typed) else []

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
        if self._cards.is_call(line, calls):
            return self._call()
        wishing, self._wishing = self._wishing, None
        if (
            wishing
            and self._wishing_for == self._decision()
            and (suit := self._cards.suit(line, calls))
        ):
            self._session.play(wishing[0], suit[0], wishing[1] or suit[1])
        elif typed := self._cards.card(line, calls):
            legal = self._model.legal
            if legal and typed.card in legal.need_wish and not typed.wish:
                self._wishing, self._wishing_for = (typed.card, typed.call), self._decision()
                return [self._words("plain.which_suit")]
            self._session.play(*typed)
        elif command:
            return self._commands[command](rest)
        elif line:
            raise self._unknown(line)
        return None

    def _decision(self) -> int:
        return self._model.round.decision if self._model.round else 0

    def _unknown(self, line: str) -> Failure:
        word = line.split()[0]
        for near in difflib.get_close_matches(word.lower(), self._own_names(), 1, _LIKENESS):
            return self._read.misspelled(word, near)
        return Failure(self._words("plain.unknown", text=line))

    def _help(self, word: str) -> Lines:
        if command := self._names.get(word.lower()):
            return [self._words(f"command.{command}")]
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
            self.hand_over = (
                standby is not None
                and self._read.meaning(line, ["hand_over", "handover"]) is not None
            )

        self._answer = answer
        lines = [self._words("plain.confirm", question=self._words(question))]
        return [*lines, self._words("plain.hand_over", name=standby)] if standby else lines

    def _bell(self) -> Lines:
        self._profile.remember(bell=not self._profile.preferences.bell)
        state = rules.value(self._words, "", self._profile.preferences.bell)
        return [f"{self._words('option.bell')}: {state}"]

    def _faces(self, typed: str) -> Lines:
        words = self._words
        chosen = self._read.known(self._read.needed("faces", typed), ("table", *FACES))
        self._profile.remember(faces=None if chosen == "table" else chosen)
        words.follow(self._model.rules, self._profile.preferences.faces)
        return [f"{words('rule.faces')}: {', '.join(map(words.suit, SUITS))}."]

    def _react(self, typed: str) -> Lines:
        reaction = self._read.known(self._read.needed("react", typed), requests.REACTIONS)
        return self._send(requests.React(reaction))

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
        word, _, number = rest.partition(" ")
        if self._read.meaning(word, ["before"]):
            return self._send(requests.AskRounds(self._read.number("replay", number.strip())))
        if rest:
            return self._send(requests.AskReplay(self._read.number("replay", rest)))
        return self._send(requests.AskRounds())
