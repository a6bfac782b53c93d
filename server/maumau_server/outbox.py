"""What the game wants done. It has no I/O of its own, so the network collects this and does it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from maumau_protocol.framing import frame
from maumau_protocol.replies import Bye
from maumau_protocol.schema import Tagged

from .game.record import Record
from .game.views import BotView
from .people import Connection, Person
from .saved_format import Change


@dataclass(slots=True)
class Question:
    """A decision that a `hard` bot is to make in a worker process."""

    table: int
    decision: int
    view: BotView
    seconds: float  # How long the table will wait.


@dataclass(slots=True)
class Crash:
    where: str
    error: Exception
    record: Record | None = None


@dataclass(slots=True)
class Batch:
    """One turn's output. The changes are committed first, before anyone is told of them.

    If the disk will not take them, the rest is still carried out.
    """

    changes: list[Change] = field(default_factory=list)
    frames: list[tuple[Connection, bytes]] = field(default_factory=list)
    hang_ups: list[Connection] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    log: list[str] = field(default_factory=list)
    crashes: list[Crash] = field(default_factory=list)


class Outbox:
    __slots__ = ("_batch",)

    def __init__(self) -> None:
        self._batch = Batch()

    def collect(self) -> Batch:
        batch, self._batch = self._batch, Batch()
        return batch

    def save(self, change: Change) -> None:
        self._batch.changes.append(change)

    def send(self, connection: Connection, data: bytes) -> None:
        self._batch.frames.append((connection, data))

    def tell(self, person: Person, message: Tagged) -> None:
        self.tell_all([person], message)

    def tell_all(self, people: Iterable[Person], message: Tagged) -> None:
        self.send_all(people, frame(message))

    def send_all(self, people: Iterable[Person], data: bytes) -> None:
        self._batch.frames += [(person.connection, data) for person in people if person.connection]

    def hang_up(self, connection: Connection, bye: Bye) -> None:
        self.send(connection, frame(bye))
        self._batch.hang_ups.append(connection)

    def ask_bot(self, question: Question) -> None:
        self._batch.questions.append(question)

    def log(self, line: str) -> None:
        """Queue a line for the server's terminal."""
        self._batch.log.append(line)

    def report(self, crash: Crash) -> None:
        self._batch.crashes.append(crash)
