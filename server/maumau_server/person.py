"""Someone who is known to the server, online or not."""

from dataclasses import dataclass
from typing import Protocol


class Connection(Protocol):
    """The game only uses it as an address. The network calls the methods."""

    def write(self, data: bytes) -> None: ...

    def hang_up(self) -> None: ...


@dataclass(eq=False, slots=True)
class Person:
    name: str
    token_hash: str
    connection: Connection | None = None
    understands: frozenset[str] = frozenset()  # The features that their client named.
    table: int | None = None  # The id of the table where they sit or watch.
