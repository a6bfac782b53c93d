"""Someone who is known to the server, online or not."""

from dataclasses import dataclass
from typing import Protocol


class Connection(Protocol):
    """The game only uses it as an address. The network calls the methods."""

    ip: str

    @property
    def local(self) -> bool:
        """It comes from the server's own computer."""

    @property
    def private(self) -> bool:
        """Nobody on the network can read it."""

    def write(self, data: bytes) -> None: ...

    def put_off(self, data: bytes) -> None: ...

    def catch_up(self) -> int: ...

    def hang_up(self) -> None: ...


@dataclass(eq=False, slots=True)
class Person:
    name: str
    token_hash: str
    connection: Connection | None = None
    address: str | None = None  # Where they last came from.
    is_local: bool = False
    understands: frozenset[str] = frozenset({"card_table", "organiser"})
    table: int | None = None  # The id of the table where they sit or watch.
