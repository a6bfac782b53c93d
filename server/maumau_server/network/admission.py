"""What the server says about itself, and whom it lets in."""

import socket
from collections.abc import Callable
from typing import Any

from maumau_protocol.framing import frame
from maumau_protocol.replies import Bye, Organised, ServerInfo, Standby, Welcome
from maumau_protocol.requests import VERSION, Hello, Organise
from maumau_protocol.schema import schema
from maumau_protocol.text import tidy

from ..person import Person
from ..refusal import TurnedAway
from . import limits
from .connection import Connection
from .dispatcher import Dispatcher
from .frame_handler import FrameHandler
from .listener import Listener
from .password import Guesses, is_password

_WRONG_GUESSES = ("wrong_password", "wrong_code")


@schema
class Access:
    """What the command line decides about who gets in."""

    password: str | None = None
    download: bool = True
    max_connections: int = limits.MAX_CONNECTIONS
    max_per_address: int = limits.MAX_PER_ADDRESS
    encrypted_only: bool = False


def computer_name() -> str:
    return tidy(socket.gethostname())[:24]


class Admission:
    def __init__(
        self, identity: str, access: Access, listener: Listener, dispatcher: Dispatcher
    ) -> None:
        self.identity = identity
        self.access = access
        self.dispatcher = dispatcher
        self.clock = dispatcher.clock
        self.guesses = Guesses()
        # For the standby's sake:
        self.generation = 0
        self.standby: Standby | None = None
        self.on_arrival: Callable[[Connection], None] = lambda connection: None
        self.other_greetings: dict[str, Callable[[FrameHandler, dict[str, Any]], None]] = {}
        self._listener = listener
        self._lobby = dispatcher.lobby
        self._name = computer_name()

    def info(self) -> ServerInfo:
        return ServerInfo(
            VERSION,
            self.identity,
            self._name,
            self._listener.port,
            people=len(self._lobby.people),
            tables=len(self._lobby.tables),
            password=bool(self.access.password),
            generation=self.generation,
        )

    def wait_for(self, connection: Connection, hello: Hello) -> float:
        """Seconds until this hello may be judged. Whoever returns to their seat never waits."""
        guessing = self.access.password or hello.move_code
        if not guessing or self._lobby.people.owner(hello):
            return 0
        return self.guesses.wait(connection.ip, self.clock())

    def organise(self, connection: Connection, request: Organise) -> None:
        """In place of a hello, for the `admin` command. The key is too long to be guessed."""
        if not (connection.private and self._lobby.party.is_key(request.key)):
            raise TurnedAway(Bye("not_organiser", "That is not the key in the server's folder."))

        def reply(answer: Organised) -> None:
            self._lobby.outbox.send(connection, frame(answer))

        self._lobby.organise(request, reply, self.clock())
        self.dispatcher.flush_soon()

    def let_in(self, connection: Connection, hello: Hello) -> Person:
        """Raises TurnedAway."""
        now, password = self.clock(), self.access.password
        try:
            if password and not is_password(hello.password or "", password):
                raise TurnedAway(Bye("wrong_password", "The password is wrong."))
            self.on_arrival(connection)
            addresses = self._listener.addresses(first=connection.own_ip)
            welcome = Welcome("", addresses, self.access.download, generation=self.generation)
            person = self._lobby.hello(connection, hello, welcome, now)
        except TurnedAway as error:
            if error.bye.code in _WRONG_GUESSES:
                self.guesses.failed(connection.ip, now)
            raise
        if self.standby:
            self._lobby.outbox.tell(person, self.standby)
        self.dispatcher.flush_soon()
        return person
