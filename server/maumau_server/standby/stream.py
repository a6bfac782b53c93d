"""What a party's servers say to each other. It is no part of the public protocol.

standby: Follow         host: Accepted, then Rows..., and a Commit for each turn of its loop
standby: Copied         host: Commit..., and at a hand-over TakeOver
any server: AskDeeds    host: Deeds, its signed generations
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
from .roles import SignedGeneration

# Rows and changes travel as they are stored, so host and standby must match in all of this.
THIS_RELEASE = f"{RELEASE} (database {len(MIGRATIONS)}, stream 2)"
_ANSWER_SECONDS = 1.5


class StandbyError(Exception):
    """The message says why this server cannot follow, or must not host, and the way out."""


@schema
class Follow(Tagged):
    release: str
    proof: str
    key: str  # The standby's TLS key, which the host tells its clients to trust.
    name: str
    port: int
    addresses: tuple[str, ...]


@schema
class Accepted(Tagged):
    proof: str
    settings: PartySettings
    generation: int
    deeds: tuple[SignedGeneration, ...]
    addresses: tuple[str, ...]
    same_computer: bool


@schema
class Rejected(Tagged):
    text: str
    dismissed: bool = False  # The standby's code is no longer valid.


@schema
class Rows(Tagged):
    table: str  # The name of a database table. An empty name ends the copy.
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
    """Asks a host for its signed generations.

    Unlike the rest of the stream, this and its answer pass between different releases, so their
    names must not change.
    """


@schema
class Deeds(Tagged):
    deeds: tuple[SignedGeneration, ...]


async def receive(channel: Channel) -> object:
    """The host's next message. Raises LinkError or ProtocolError."""
    match plain := await channel.receive_plain():
        case {"type": Rows.tag, "table": str(table), "rows": list(rows)}:
            return Rows(table, rows)  # The codec cannot read bytes, so SQLite checks the rows.
    return reader_for(Accepted | Rejected | Commit | TakeOver)(plain)


# Finding the other servers


class Peer(NamedTuple):
    address: Address
    key: str
    generation: int
    deeds: tuple[SignedGeneration, ...]


async def reach(address: Address) -> Channel:
    """Open a channel with a short timeout, since the callers keep trying again."""
    try:
        async with asyncio.timeout(_ANSWER_SECONDS):
            return await Channel.open(address)
    except TimeoutError:
        raise LinkError("no_answer") from None


async def hosts_among(addresses: Iterable[Address]) -> list[Peer]:
    """Ask these addresses at once, and return those where a host answers."""

    async def ask(address: Address) -> Peer | None:
        with (
            suppress(LinkError, ProtocolError, TimeoutError),
            closing(await reach(address)) as channel,
        ):
            channel.send(AskDeeds())
            answer = await asyncio.wait_for(channel.receive_plain(), _ANSWER_SECONDS)
            return Peer(address, channel.key, channel.info.generation, read(Deeds, answer).deeds)
        return None

    return list(filter(None, await asyncio.gather(*map(ask, dict.fromkeys(addresses)))))


# The code. Crockford's base 32 is made for copying by hand, and 80 bits cannot be guessed.

_SYMBOLS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")
_LENGTH = 16


def new_code() -> str:
    return parse_code("".join(secrets.choice(_SYMBOLS) for _ in range(_LENGTH)))


def parse_code(typed: str) -> str:
    """Normalise a code typed in any case, with or without its dashes. Raises ValueError."""
    plain = unicodedata.normalize("NFKC", typed).upper().translate(_MISREAD)
    symbols = "".join(filter(str.isalnum, plain))
    if len(symbols) != _LENGTH or not set(symbols) <= set(_SYMBOLS):
        raise ValueError(typed)
    return "-".join(symbols[at : at + 4] for at in range(0, _LENGTH, 4))


def follow_command(host: Address, code: str) -> str:
    return f"maumau-server --follow {host.for_shell} --code {code}"
