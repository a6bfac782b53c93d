"""What the command line asks of the client."""

from dataclasses import dataclass

from maumau_protocol import Address
from maumau_protocol.requests import Join

SOLO_BOTS = 3


class Failure(Exception):
    """The client cannot go on. The message is one sentence for the player."""


@dataclass(frozen=True)
class StartOptions:
    """What the player has asked for."""

    address: Address | None = None
    name: str | None = None
    table: str | None = None
    password: str | None = None
    solo: bool = False
    serve: bool = False
    watch: bool = False
    tournament: bool = False
    wall: bool = False
    autoplay: bool = False
    rounds: int | None = None
    start_at: int = 2

    @property
    def own_server(self) -> bool:
        return self.solo or self.serve

    def join(self) -> Join | None:
        if self.tournament or self.wall:
            return None
        return Join(self.table, self.watch, create=self.table is not None and not self.watch)
