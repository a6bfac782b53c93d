"""What a party's servers say to each other. It is no part of the public protocol.

standby: Follow         host: Accepted, then Rows..., and a Commit for each turn of its loop
standby: Copied         host: Commit..., and at a hand-over TakeOver
any server: AskDeeds    host: Deeds
"""

import asyncio
import secrets
import unicodedata
from collections.abc import Iterable
from contextlib import closing, suppress
from typing import Any, NamedTuple

from maumau_protocol.codec import ProtocolError, read, reader_for
from maumau_protocol.link.address import Address
from maumau_protocol.link.channel import Channel, LinkError
from maumau_protocol.schema import Tagged, schema
from maumau_protocol.system.command_line import RELEASE

from ..saved_format import Change
from ..store.migrations import MIGRATIONS
from .folder import PartySettings
from .roles import Deed

# Rows and changes travel as they are stored, so host and standby must match in all of this.
THIS_RELEASE = f"{RELEASE} (database {len(MIGRATIONS)}, stream 2)"
_ANSWER_SECONDS = 1.5


class StandbyError(Exception):
    """The message says why this server cannot follow, or must not host, and the way out."""


@schema
class Follow(Tagged):
    release: str
    proof: str
    key: str  # The standby's own, for the clients to trust.
    name: str
    port: int
    addresses: tuple[str, ...]


@schema
class Accepted(Tagged):
    proof: str
    settings: PartySettings
    generation: int
    deeds: tuple[Deed, ...]
    addresses: tuple[str, ...]
    same_computer: bool


@schema
class Rejected(Tagged):
    text: str
    dismissed: bool = False  # Its code is void.


@schema
class Rows(Tagged):
    table: str  # Of the database. An empty name ends the copy.
    rows: list[Any]


@schema
class Copied(Tagged):
    pass


@schema
class Commit(Tagged):
    at: float  # By the host's clock, which decides the party that a round belongs to.
    changes: tuple[Change, ...]


@schema
class TakeOver(Tagged):
    pass


@schema
class AskDeeds(Tagged):
    pass


@schema
class Deeds(Tagged):
    deeds: tuple[Deed, ...]


async def receive(channel: Channel) -> object:
    """The host's next message. Raises LinkError or ProtocolError."""
    match plain := await channel.receive_plain():
        case {"type": Rows.tag, "table": str(table), "rows": list(rows)}:
            return Rows(table, rows)  # The codec knows no bytes. SQLite checks them.
    return reader_for(Accepted | Rejected | Commit | TakeOver)(plain)


# Finding the other servers


class Peer(NamedTuple):
    address: Address
    key: str
    generation: int
    deeds: tuple[Deed, ...]


async def reach(address: Address) -> Channel:
    """As `Channel.open`, but soon given up, since it will be tried again."""
    try:
        async with asyncio.timeout(_ANSWER_SECONDS):
            return await Channel.open(address)
    except TimeoutError:
        raise LinkError("no_answer") from None


async def hosts_among(addresses: Iterable[Address]) -> list[Peer]:
    async def ask(address: Address) -> Peer | None:
        with suppress(LinkError, ProtocolError, TimeoutError), closing(await reach(address)) as to:
            to.send(AskDeeds())
            deeds = read(Deeds, await asyncio.wait_for(to.receive_plain(), _ANSWER_SECONDS)).deeds
            return Peer(address, to.key, to.info.generation, deeds)
        return None

    return list(filter(None, await asyncio.gather(*map(ask, dict.fromkeys(addresses)))))


# The code. Crockford's base 32 is made for copying by hand, and 80 bits cannot be guessed.

_SYMBOLS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")
_LENGTH = 16


def new_code() -> str:
    return parse_code("".join(secrets.choice(_SYMBOLS) for _ in range(_LENGTH)))


def parse_code(typed: str) -> str:
    """In any case, with or without its dashes. Raises ValueError."""
    plain = unicodedata.normalize("NFKC", typed).upper().translate(_MISREAD)
    symbols = "".join(filter(str.isalnum, plain))
    if len(symbols) != _LENGTH or not set(symbols) <= set(_SYMBOLS):
        raise ValueError(typed)
    return "-".join(symbols[at : at + 4] for at in range(0, _LENGTH, 4))


def follow_command(host: Address, code: str) -> str:
    return f"maumau-server --follow {host.for_shell} --code {code}"
