"""A connection from its first byte to its welcome: what it speaks, and whether it may come in."""

import asyncio
import hashlib
import hmac
import socket
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from maumau_protocol.codec import GREETING_LIMITS, reader_for
from maumau_protocol.framing import frame
from maumau_protocol.link.tls import FIRST_BYTE
from maumau_protocol.replies import Bye, Organised, ServerInfo, Standby, Welcome
from maumau_protocol.requests import VERSION, Hello, Organise, Probe, Request
from maumau_protocol.schema import schema
from maumau_protocol.text import tidy, visible

from ..party.arrival import arrive
from ..party.organiser import obey
from ..people import Person
from ..refusal import TurnedAway
from . import limits
from .connection import MOVED, SHUTDOWN, TOO_FAST, Connection, FrameHandler, Handler
from .dispatcher import Dispatcher
from .listener import Listener
from .session import Session

TRY_SECONDS = 1.0
LONGEST_WAIT = 4.5
_WRONG_GUESSES = ("wrong_password", "wrong_code")
_read_request = reader_for(Request)
_ENCRYPTED_ONLY = Bye(
    "encrypted_only", "This server lets in only clients that encrypt: get the newest client."
)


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


def is_password(attempt: str, password: str) -> bool:
    return hmac.compare_digest(_digest(attempt), _digest(password))


def _digest(password: str) -> bytes:
    # Comparing digests hides the length too.
    return hashlib.sha256(visible(password).encode()).digest()


class Guesses:
    """After a wrong try, nothing from that address is judged for a second.

    Right tries wait too, or a guesser would know a slow answer for a wrong one. But they cause
    no wait of their own, so one typo does not keep out a crowd that shares the address.
    """

    def __init__(self) -> None:
        self._next_try: dict[str, float] = {}

    def wait(self, ip: str, now: float) -> float:
        return max(0, self._next_try.get(ip, now) - now)

    def failed(self, ip: str, now: float) -> None:
        self._next_try = {other: at for other, at in self._next_try.items() if at > now}
        self._next_try[ip] = now + TRY_SECONDS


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
        self._party = dispatcher.party
        self._name = computer_name()

    def info(self) -> ServerInfo:
        return ServerInfo(
            VERSION,
            self.identity,
            self._name,
            self._listener.port,
            people=len(self._party.people),
            tables=len(self._party.tables),
            password=bool(self.access.password),
            generation=self.generation,
        )

    def wait_for(self, connection: Connection, hello: Hello) -> float:
        """Seconds until this hello may be judged. Whoever returns to their seat never waits."""
        guessing = self.access.password or hello.move_code
        if not guessing or self._party.people.owner(hello.name, hello.token):
            return 0
        return self.guesses.wait(connection.ip, self.clock())

    def organise(self, connection: Connection, request: Organise) -> None:
        """In place of a hello, for the `admin` command. The key is too long to be guessed."""
        if not (connection.private and self._party.moderation.is_key(request.key)):
            raise TurnedAway(Bye("not_organiser", "That is not the key in the server's folder."))

        def reply(answer: Organised) -> None:
            self._party.outbox.send(connection, frame(answer))

        self._party.clock.set(self.clock())
        obey(self._party, request, None, reply)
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
            person = arrive(self._party, connection, hello, welcome, now)
        except TurnedAway as error:
            if error.bye.code in _WRONG_GUESSES:
                self.guesses.failed(connection.ip, now)
            raise
        if self.standby:
            self._party.outbox.tell(person, self.standby)
        self.dispatcher.flush_soon()
        return person


@dataclass(frozen=True)
class Services:
    tls: ssl.SSLContext
    allows_handshake: Callable[[Connection], bool]
    http: Callable[[Connection], Handler]
    frames: Callable[[Connection], Handler]


class Sniffer(Handler):
    """It never says a word: a browser opens spare connections, and would take it for the page."""

    __slots__ = ("_connection", "_services")

    def __init__(self, connection: Connection, services: Services) -> None:
        self._connection = connection
        self._services = services

    def feed(self, data: bytes | memoryview) -> None:
        connection, services = self._connection, self._services
        if data[0] == FIRST_BYTE and not connection.encrypted:
            if services.allows_handshake(connection):
                connection.start_tls(services.tls)
                connection.receive(data)  # What comes inside is sniffed in its turn.
            return
        # A frame starts with a zero byte, and an HTTP request with a capital.
        service = services.http if bytes(data[:1]).isupper() else services.frames
        connection.handler = service(connection)
        connection.handler.feed(data)

    def beat(self) -> None:
        if self._connection.beats >= limits.HELLO_BEATS:
            self._connection.hang_up()

    def turn_away(self, bye: Bye) -> None:
        self._connection.hang_up()


class Greeting(FrameHandler):
    __slots__ = ("_admission", "_said_hello", "allowance")

    def __init__(self, connection: Connection, admission: Admission) -> None:
        super().__init__(connection, GREETING_LIMITS, None)
        self._admission = admission
        self._said_hello = False
        self.allowance = limits.Allowance(admission.clock())

    def receive(self, plain: dict[str, Any]) -> None:
        admission = self._admission
        self.allowance.spend(1, admission.clock())
        if self.allowance.exhausted:
            raise TurnedAway(TOO_FAST)
        # Before the schema, which another version may not share.
        version = plain.get("version")
        if type(version) is int and version != VERSION:
            text = f"This server speaks protocol version {VERSION}, not {version}."
            raise TurnedAway(Bye("wrong_version", text))
        # Already at the probe, so that no token or password follows in the clear.
        may_be_clear = self.connection.local and not admission.access.encrypted_only
        if not (self.connection.encrypted or may_be_clear):
            raise TurnedAway(_ENCRYPTED_ONLY)
        if admission.dispatcher.held or admission.dispatcher.stopped:
            raise TurnedAway(MOVED if admission.dispatcher.held else SHUTDOWN)
        request = _read_request(plain)
        if request is None and (greet := admission.other_greetings.get(plain["type"])):
            greet(self, plain)
        elif isinstance(request, Probe):
            self.connection.write(frame(admission.info()))
        elif isinstance(request, Organise) and not self._said_hello:
            admission.organise(self.connection, request)
        elif isinstance(request, Hello) and not self._said_hello:
            self._said_hello = True
            self._enter(request, admission.clock() + LONGEST_WAIT)
        else:
            raise TurnedAway(Bye("hello_first", "Say hello, and wait for the welcome."))

    def _enter(self, hello: Hello, latest: float) -> None:
        """Called again, for as long as guesses from the same address keep it waiting."""
        connection, admission = self.connection, self._admission
        if connection.handler is not self:
            return
        if wait := admission.wait_for(connection, hello):
            if admission.clock() + wait > latest:
                self.turn_away(Bye("too_many_tries", "Too many wrong tries: wait.", retry=True))
            else:
                asyncio.get_running_loop().call_later(wait, self._enter, hello, latest)
            return
        try:
            person = admission.let_in(connection, hello)
        except TurnedAway as error:
            self.turn_away(error.bye)
        else:
            connection.beats = 0
            connection.handler = Session(self, person, self.allowance, admission.dispatcher)

    def beat(self) -> None:
        if self.connection.beats >= limits.HELLO_BEATS:
            self.turn_away(Bye("too_slow", "No hello came in time.", retry=True))
