"""A connection from its first byte to its welcome: what it speaks, and whether it may come in."""

import asyncio
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

from maumau_protocol.codec import GREETING_LIMITS, reader_for
from maumau_protocol.framing import frame
from maumau_protocol.link.proof import Proofs, same
from maumau_protocol.link.tls import FIRST_BYTE
from maumau_protocol.replies import Bye, Organised, Proven, ServerInfo, Standby, Welcome
from maumau_protocol.requests import VERSION, Hello, Organise, Probe, Prove, Request
from maumau_protocol.schema import schema
from maumau_protocol.text import plain_secret, tidy

from ..people import Person
from ..refusal import TurnedAway
from ..room.arrival import arrive
from ..room.organiser import obey
from . import limits
from .certificate import Certificate
from .connection import MOVED, SHUTDOWN, TOO_FAST, Connection, FrameHandler, Handler
from .dispatcher import Dispatcher
from .download import Download, Handout
from .listener import Listener
from .session import Session

TRY_SECONDS = 1.0
LONGEST_WAIT = 4.5
_WRONG_GUESSES = ("wrong_password", "wrong_code")
_read_request = reader_for(Request)
_HELLO_FIRST = Bye("hello_first", "Say hello, and wait for the welcome.")
_WRONG_PASSWORD = Bye("wrong_password", "The password is wrong.")
_ENCRYPTED_ONLY = Bye(
    "encrypted_only",
    "This server takes only TLS: get the newest client from its page, or see docs/encryption.md.",
)
_PROOF_NEEDED = Bye(
    "proof_needed",
    "This server takes only a proof of the password: get the newest client from its page, or "
    'see "The password" in docs/protocol.md.',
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


class Guesses:
    """Slows down guessing: after a wrong password or code, that address must wait a second.

    A right try waits its turn too. Otherwise a guesser could take any delay to mean "wrong" and
    need not wait for the answer. Right tries add no delay, so one typo does not keep out a crowd
    that shares the address.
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
        self,
        identity: str,
        access: Access,
        listener: Listener,
        certificate: Certificate,
        dispatcher: Dispatcher,
        handout: Handout | None,
    ) -> None:
        self.identity = identity
        self.access = access
        self.certificate = certificate
        self.dispatcher = dispatcher
        self.handout = handout
        self.proofs: Proofs | None = None  # Of the password, once the server is open.
        self.clock = dispatcher.clock
        self.guesses = Guesses()
        # These are set by `standby.host.Primary`.
        self.generation = 0
        self.standby: Standby | None = None
        self.on_arrival: Callable[[Connection], None] = lambda connection: None
        self.other_greetings: dict[str, Callable[[FrameHandler, dict[str, Any]], None]] = {}
        self._listener = listener
        self._room = dispatcher.room
        self._name = computer_name()

    def info(self) -> ServerInfo:
        return ServerInfo(
            VERSION,
            self.identity,
            self._name,
            self._listener.port,
            people=len(self._room.people),
            tables=len(self._room.tables),
            password=bool(self.access.password),
            generation=self.generation,
        )

    def organise(self, connection: Connection, request: Organise) -> None:
        """Run a request that `maumau-server admin` sends in place of a hello.

        Wrong keys need no delay, because the key is too long to be guessed.
        """
        if not self._room.moderation.is_key(request.key):
            raise TurnedAway(Bye("not_organiser", "That is not the key in the server's folder."))

        def reply(answer: Organised) -> None:
            self._room.outbox.send(connection, frame(answer))

        obey(self._room, request, None, reply, self.clock())
        self.dispatcher.flush_soon()

    def let_in(self, connection: Connection, hello: Hello) -> Person:
        """Bring the person into the room and welcome them. Raises TurnedAway."""
        self.on_arrival(connection)
        addresses = self._listener.addresses(first=connection.own_ip)
        download = bool(self.handout and not self.handout.failure)
        welcome = Welcome("", addresses, download, generation=self.generation)
        person = arrive(self._room, connection, hello, welcome, self.clock())
        if self.standby:
            self._room.outbox.tell(person, self.standby)
        self.dispatcher.flush_soon()
        return person


class Sniffer(Handler):
    """Tells TLS, HTTP and frames apart by their first byte.

    It never sends a bye: a browser opens spare connections, and would take one for the page.
    """

    __slots__ = ("_admission", "_allows_handshake", "_connection")

    def __init__(
        self,
        connection: Connection,
        admission: Admission,
        allows_handshake: Callable[[Connection], bool],
    ) -> None:
        self._connection = connection
        self._admission = admission
        self._allows_handshake = allows_handshake

    def feed(self, data: bytes | memoryview) -> None:
        connection, admission = self._connection, self._admission
        if data[0] == FIRST_BYTE and not connection.encrypted:
            if self._allows_handshake(connection):
                connection.start_tls(admission.certificate.context)
                connection.receive(data)  # The decrypted bytes come back to this method.
            return
        # A frame starts with a zero byte, and an HTTP request with a capital.
        if bytes(data[:1]).isupper():
            connection.handler = Download(connection, admission.handout)
        else:
            connection.handler = Greeting(connection, admission)
        connection.handler.feed(data)

    def beat(self) -> None:
        if self._connection.beats >= limits.HELLO_BEATS:
            self._connection.hang_up()

    def turn_away(self, bye: Bye) -> None:
        self._connection.hang_up()


class Greeting(FrameHandler):
    """Handles the frames before the welcome: probes, the password's proof and the hello."""

    __slots__ = ("_admission", "_busy", "_proven", "allowance")

    def __init__(self, connection: Connection, admission: Admission) -> None:
        super().__init__(connection, GREETING_LIMITS, None)
        self._admission = admission
        self._busy = False  # True while a proof or a hello waits for its turn.
        self._proven = not admission.access.password
        self.allowance = limits.Allowance(admission.clock())

    def receive(self, plain: dict[str, Any]) -> None:
        admission = self._admission
        self.allowance.spend(1, admission.clock())
        if self.allowance.exhausted:
            raise TurnedAway(TOO_FAST)
        # Check the version before reading the request, whose fields may differ in another version.
        version = plain.get("version")
        if type(version) is int and version != VERSION:
            text = f"This server speaks protocol version {VERSION}, not {version}."
            raise TurnedAway(Bye("wrong_version", text))
        connection, access = self.connection, admission.access
        if not connection.encrypted and (access.encrypted_only or not connection.local):
            raise TurnedAway(_ENCRYPTED_ONLY)
        if admission.dispatcher.held or admission.dispatcher.stopped:
            raise TurnedAway(MOVED if admission.dispatcher.held else SHUTDOWN)
        request, give_up_at = _read_request(plain), admission.clock() + LONGEST_WAIT
        if isinstance(request, Probe):
            connection.write(frame(admission.info()))
        elif self._busy:
            raise TurnedAway(_HELLO_FIRST)
        elif request is None and (greet := admission.other_greetings.get(plain["type"])):
            greet(self, plain)
        elif isinstance(request, Organise):
            admission.organise(connection, request)
        elif isinstance(request, Prove) and not self._proven:
            self._attempt(partial(self._check_proof, request), give_up_at)
        elif isinstance(request, Hello):
            guessing = request.move_code or not self._proven
            returning = admission.dispatcher.room.people.owner(request.name, request.token)
            self._attempt(
                partial(self._enter, request), give_up_at if guessing and not returning else None
            )
        else:
            raise TurnedAway(_HELLO_FIRST)

    def _attempt(self, attempt: Callable[[], None], give_up_at: float | None) -> None:
        """Run `attempt` once this address may guess again, or refuse if that is past `give_up_at`.

        With None for `give_up_at`, the attempt is not a guess and runs at once.
        """
        connection, admission, now = self.connection, self._admission, self._admission.clock()
        if connection.handler is not self:
            return
        wait = admission.guesses.wait(connection.ip, now)
        self._busy = bool(give_up_at and wait)
        try:
            if not (give_up_at and wait):
                attempt()
            elif now + wait > give_up_at:
                raise TurnedAway(Bye("too_many_tries", "Too many wrong tries: wait.", retry=True))
            else:
                asyncio.get_running_loop().call_later(wait, self._attempt, attempt, give_up_at)
        except TurnedAway as error:
            if error.bye.code in _WRONG_GUESSES:
                admission.guesses.failed(connection.ip, now)
            self.turn_away(error.bye)

    def _check_proof(self, request: Prove) -> None:
        expected = self._admission.proofs
        if not (expected and same(request.proof, expected.client)):
            raise TurnedAway(_WRONG_PASSWORD)
        self._proven = True
        self.connection.write(frame(Proven(expected.server)))

    def _enter(self, hello: Hello) -> None:
        connection, admission = self.connection, self._admission
        if not self._proven:
            # A program on this computer may give the password itself.
            if not connection.local:
                raise TurnedAway(_PROOF_NEEDED)
            if not same(
                plain_secret(hello.password or ""), plain_secret(admission.access.password or "")
            ):
                raise TurnedAway(_WRONG_PASSWORD)
        person = admission.let_in(connection, hello)
        connection.beats = 0
        connection.handler = Session(self, person, self.allowance, admission.dispatcher)

    def beat(self) -> None:
        if self.connection.beats >= limits.HELLO_BEATS:
            self.turn_away(Bye("too_slow", "No hello came in time.", retry=True))
