"""Asking whether another server hosts this party. Only one with the party's key counts."""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple

from maumau_protocol.link.address import Address
from maumau_protocol.link.channel import Channel, LinkError
from maumau_protocol.link.discovery import search

from .role import Role

_ANSWER_SECONDS = 1.0
_PEER_MATTERS_SECONDS = 24 * 60 * 60


class Peer(NamedTuple):
    address: Address
    generation: int


async def reach(address: Address, key: str) -> Channel:
    """Raises LinkError. Its code is "refused" if the computer is there and the server is not."""
    try:
        async with asyncio.timeout(_ANSWER_SECONDS):
            channel = await Channel.open(address)
    except TimeoutError:
        raise LinkError("no_answer") from None
    if channel.key != key:
        channel.close()
        raise LinkError("not_maumau")
    return channel


async def ask(address: Address, key: str) -> Peer:
    """Raises LinkError."""
    channel = await reach(address, key)
    channel.close()
    return Peer(address, channel.info.generation)


async def find_successor(role: Role, identity: str, key: str, on_lan: bool) -> Peer | None:
    """A server that hosts the party with a better right than the folder with this role."""
    if role.peer is None or time.time() - role.peer_seen > _PEER_MATTERS_SECONDS:
        return None
    least = role.generation if role.is_copy else role.generation + 1
    addresses = [Address.parse(role.peer)]
    if on_lan:  # The party may have moved again since.
        found = await asyncio.to_thread(search, 0.3)
        addresses += [a for a, info in found if info.id == identity and info.generation >= least]
    for address in dict.fromkeys(addresses):
        with suppress(LinkError):
            if (peer := await ask(address, key)).generation >= least:
                return peer
    return None
