"""Line mode's commands for a table's host, tournaments, the organiser and the standby."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from maumau_protocol import organiser as organiser_words
from maumau_protocol import requests
from maumau_protocol.rules import PRESETS, Rules
from maumau_protocol.views import Settings

from ..saved_games import Games
from ..session import Session
from ..text.words import Words
from .typed_words import Lines, Reader

_MANAGING = ("pause", "resume", "call_off", "shuffle", "lock", "unlock", "pass", "let_in")
_TOURNAMENT = ("open", "enter", "withdraw", "start")
_PLAN_WORDS = ("knockout", "knock_out", "league", "stages", "bots")


class PartyCommands:
    def __init__(
        self,
        session: Session,
        games: Games,
        words: Words,
        send: Callable[[requests.Request], Lines],
        playable: Callable[[Rules], Rules],
        ask_first: Callable[[str, Callable[[], Lines]], Lines],
    ) -> None:
        self._ask_first = ask_first
        self._session = session
        self._games = games
        self._words = words
        self._read = Reader(words)
        self._send = send
        self._playable = playable

    def host(self, text: str) -> Lines:
        typed, name = self._read.split_name(self._read.needed("host", text), _MANAGING)
        do = self._read.known(typed, _MANAGING)
        if do in ("pass", "let_in"):
            self._read.needed("host", name)
        send = partial(self._send, requests.ManageTable("pass_host" if do == "pass" else do, name))
        if do == "call_off" and self._session.model.is_host and self._session.model.round:
            return self._ask_first(self._words("host.really_call_off"), send)
        return send()

    def admin(self, text: str) -> Lines:
        if text.lower() not in ("", "help", "?"):
            return self._send(organiser_words.parse(text))
        return [
            f"admin {organiser_words.usage(word)}: {self._words(f'admin.{word}')}"
            for word in organiser_words.WORDS
        ]

    def standby(self) -> Lines:
        hosting = self._session.hosting
        if hosting is None or (hosting.role != "guest" and not hosting.host_silent):
            return [self._words("standby.not_needed")]
        if hosting.host_silent:
            hosting.take_over()
            return []
        if not self._session.model.server_has("organiser"):
            return [self._words("refused.unknown_request")]
        return [*self._send(hosting.offer())] or [self._words("standby.offered")]

    def tournament(self, text: str) -> Lines:
        word, *details = text.split()
        match self._read.known(word, _TOURNAMENT):
            case "enter":
                return self._send(requests.EnterTournament())
            case "withdraw":
                send = partial(self._send, requests.Withdraw())
                question = self._session.reason_to_ask_withdrawing()
                return self._ask_first(self._words(question), send) if question else send()
            case "start":
                when = self._read.known(details[0], ("now", "wait")) if details else "now"
                return self._send(requests.StartTournament(wait=when == "wait"))
        return self._open(details)

    def _open(self, details: list[str]) -> Lines:
        """[FORMAT] [SIZE [ROUNDS]] [GAME] [stages N] [bots [LEVEL]]"""
        changes: dict[str, Any] = {}
        rest: list[str] = []
        while details:
            match self._read.meaning(word := details.pop(0), _PLAN_WORDS):
                case "league":
                    changes["format"] = "league"
                case "knockout" | "knock_out":
                    changes["format"] = "knockout"
                case "stages":
                    given = details.pop(0) if details else ""
                    changes["stages"] = self._read.number("tournament", given)
                case "bots":
                    has_level = details and not self._read.meaning(details[0], _PLAN_WORDS)
                    changes["bots"] = self._read.level(details.pop(0) if has_level else "normal")
                case _:
                    rest.append(word)
        if changes.keys() & {"stages", "bots"}:
            changes.setdefault("format", "league")
        for name in ("table_size", "rounds"):
            if rest and rest[0].isdigit() and rest[0] not in PRESETS:  # One is called 101.
                changes[name] = self._read.number("tournament", rest.pop(0))
        if rest:
            changes["rules"] = self._playable(self._games.named(" ".join(rest), Settings()).rules)
        if changes.get("format") == "league" and not self._session.model.server_has("league"):
            return [self._words("refused.unknown_request")]
        return self._send(replace(self._session.tournament_plan(), **changes))
