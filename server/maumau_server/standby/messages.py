"""The stream between a host and its standby. It is no part of the public protocol.

standby: Follow      host: Accepted, then Piece..., with each Commit as it happens
standby: Copied      host: Commit..., and at a hand-over TakeOver
"""

from typing import Any

from maumau_protocol.codec import ProtocolError, read
from maumau_protocol.schema import Tagged, schema
from maumau_protocol.system.release import RELEASE

from ..store.migrations import MIGRATIONS
from ..store.store import Statement
from .settings import PartySettings

_FORMAT = 1
# Commits travel as SQL, so both sides must be the same in all three.
THIS_RELEASE = f"{RELEASE} (database {len(MIGRATIONS)}, stream {_FORMAT})"


@schema
class Follow(Tagged):
    release: str
    proof: str
    process: str  # Tells a standby that comes back from a second one.
    name: str
    port: int
    addresses: tuple[str, ...]


@schema
class Accepted(Tagged):
    proof: str
    pem: tuple[str, ...]  # In lines, as the codec lets no line break through.
    settings: PartySettings
    generation: int
    same_computer: bool


@schema
class Rejected(Tagged):
    text: str


@schema
class Piece(Tagged):
    data: bytes  # Of the database. The last piece is empty.


@schema
class Copied(Tagged):
    pass


@schema
class Commit(Tagged):
    number: int  # From 1, after the copy.
    statements: list[Statement]


@schema
class TakeOver(Tagged):
    commits: int


FromHost = Accepted | Rejected | Piece | Commit | TakeOver


def from_host(plain: dict[str, Any]) -> FromHost:
    """Raises ProtocolError. The codec knows no bytes, and SQLite checks the statements."""
    match plain:
        case {"type": Commit.tag, "number": int(number), "statements": list(statements)}:
            return Commit(number, statements)
        case {"type": Piece.tag, "data": bytes(data)}:
            return Piece(data)
        case {"type": Accepted.tag}:
            return read(Accepted, plain)
        case {"type": Rejected.tag}:
            return read(Rejected, plain)
        case {"type": TakeOver.tag}:
            return read(TakeOver, plain)
    raise ProtocolError("the host has sent something unknown")
