"""What a host reads and types in the server's terminal: the invitation, commands and Ctrl-C."""

import logging
from typing import NamedTuple

from maumau_protocol.link.address import Address, is_loopback
from maumau_protocol.replies import Bye

from ..network.connection import SHUTDOWN
from ..network.server import Server
from ..standby.folder import Computer
from ..standby.host import Primary
from ..terminal import NO, YES
from .admin import obey_line

_ENDED = Bye("ended", "The party is over. Thanks for playing!")

log = logging.getLogger(__name__)


class _ExitQuestion(NamedTuple):
    """A yes-or-no question asked after Ctrl-C, and the command that a yes runs."""

    command: str
    text: str
    by_default: bool = True


class HostPrompt:
    def __init__(self, computer: Computer, server: Server, primary: Primary) -> None:
        self._terminal, self._store = computer.terminal, computer.store
        self._server, self._primary = server, primary
        self._questions: list[_ExitQuestion] = []  # The first one is waiting for an answer.

    def invite(self, own_password: bool) -> None:
        """Print how to join. `own_password` is False if the password came from an earlier host."""
        server = self._server
        listener, rules = server.listener, server.room.options.setup.settings.rules
        addresses = Address.parse_all(listener.addresses())
        called = rules.name or rules.preset() or "house"
        who = "On this computer only, type" if is_loopback(listener.ip) else "Friends type"
        lines = [f"Mau-Mau is open on port {listener.port}, with {called} rules. {who}:", ""]
        lines += [f"    maumau-client {address.for_shell}" for address in addresses]
        if server.handout:
            pages = " or ".join(f"http://{address.with_port}/" for address in addresses)
            lines += ["", f"Whoever has only Python gets the client at {pages}"]
        if server.admission.access.password:
            inherited = ' It came with the party, and --password "" removes it.'
            lines += ["", "They will be asked for the password."]
            lines[-1] += "" if own_password else inherited
        lines += ["", f"Play is encrypted. The fingerprint is {server.certificate.fingerprint}"]
        help = "Type help for the organiser commands. " if self._terminal.interactive else ""
        self._terminal.say("\n".join([*lines, "", f"{help}Ctrl-C stops the server."]))

    async def obey_lines(self) -> None:
        while (typed := await self._terminal.line()) is not None and not self._server.stopping:
            try:
                self._obey(typed)
            except Exception:
                log.exception("A bug was hit in that command. Play goes on.")

    def _obey(self, typed: str) -> None:
        server, questions = self._server, self._questions
        self._questions = []
        answer = ""
        if questions:
            default = "y" if questions[0].by_default else "n"
            answer = typed.lower() or default
        if answer in NO:
            self._ask_or_stop(questions[1:])
            return
        agreed = answer in YES
        command = questions[0].command if agreed else typed
        if command == "hand-over" and (agreed or self._terminal.child):
            self._primary.hand_over(self._handed_over)
            return
        obey_line(server.room, command, server.clock())
        server.dispatcher.flush()
        if agreed and self._has_ended():
            server.room.tick(server.clock())  # Sends the results, now that they are committed.
            self.stop()

    def _handed_over(self, problem: str | None) -> None:
        if problem:
            self._terminal.tell_parent(standby="hand_over_failed")
            log.warning("Play goes on here.")

    def interrupt(self) -> None:
        """Handle Ctrl-C. If stopping would cost the guests something, the first one only asks."""
        questions = []
        if self._terminal.interactive and not self._questions:
            if name := self._primary.ready_standby:
                questions.append(
                    _ExitQuestion("hand-over", f"Hand the party over to {name} first?")
                )
            has_guests = any(person.connection for person in self._server.room.people)
            has_results = self._store.scores(self._store.present_party(), 1)
            if has_guests and has_results and not self._has_ended():
                question = "End the party first, with podium and awards on every screen?"
                if playing := self._server.room.still_playing():
                    question += " That calls off the running games; n keeps them for next time."
                questions.append(_ExitQuestion("end --yes", question, by_default=not playing))
        self._ask_or_stop(questions)

    def _ask_or_stop(self, questions: list[_ExitQuestion]) -> None:
        self._questions = questions
        if questions:
            answers = "Y/n" if questions[0].by_default else "y/N"
            self._terminal.say(f"\n{questions[0].text} [{answers}]")
        else:
            self.stop()

    def stop(self) -> None:
        self._server.stop(_ENDED if self._has_ended() else SHUTDOWN)

    def _has_ended(self) -> bool:
        return not self._server.room.still_playing() and self._store.just_ended() is not None
