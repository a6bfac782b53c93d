"""All open connections, and whether there is room for another."""

from collections import Counter
from collections.abc import Callable, Iterator

from maumau_protocol.framing import frame
from maumau_protocol.replies import Bye

from . import limits
from .connection import Connection, Handler
from .host_log import Complaints

_TOO_MANY = Bye("too_many_connections", "Too many connections from your address.", retry=True)
_FULL = Bye("server_full", "The server is full.", retry=True)
_LINGERING = 16  # How many of those turned away may stay to read why.
_ADDRESSES_METERED = 4096


class OpenConnections:
    def __init__(
        self,
        first_handler: Callable[[Connection], Handler],
        clock: Callable[[], float],
        max_connections: int,
        max_per_address: int,
    ) -> None:
        self._first_handler = first_handler
        self._clock = clock
        self._capacity, self.backlog = limits.fit_descriptors(max_connections)
        self._max_per_address = max_per_address
        self._connections: set[Connection] = set()
        self._per_address: Counter[str] = Counter()
        self._handshakes: dict[str, limits.Allowance] = {}
        self._complaints = Complaints()

    def __iter__(self) -> Iterator[Connection]:
        return iter(list(self._connections))

    def opened(self, connection: Connection) -> None:
        self._connections.add(connection)
        self._per_address[connection.ip] += 1
        if self._per_address[connection.ip] > self._max_per_address:
            self._turn_away(connection, _TOO_MANY)
        elif len(self._connections) > self._capacity:
            self._turn_away(connection, _FULL)
        else:
            connection.handler = self._first_handler(connection)

    def lost(self, connection: Connection) -> None:
        self._connections.remove(connection)
        self._per_address[connection.ip] -= 1
        if not self._per_address[connection.ip]:
            del self._per_address[connection.ip]

    def allows_handshake(self, connection: Connection) -> bool:
        """Each costs as much as several moves. If not, the connection has been turned away."""
        now = self._clock()
        if connection.ip not in self._handshakes:
            if len(self._handshakes) >= _ADDRESSES_METERED:
                del self._handshakes[next(iter(self._handshakes))]
            self._handshakes[connection.ip] = limits.handshakes(self._max_per_address, now)
        if self._handshakes[connection.ip].take(now):
            return True
        self._turn_away(connection, _TOO_MANY)
        return False

    def _turn_away(self, connection: Connection, bye: Bye) -> None:
        """In the clear, to spare the handshake. Our clients read that too."""
        self.complain(connection, bye.text)
        connection.write(frame(bye))
        connection.hang_up()
        if len(self._connections) > self._capacity + _LINGERING:
            connection.abort()

    def complain(self, connection: Connection, why: str) -> None:
        self._complaints.add(f"Turned away {connection.ip}: {why}", self._clock())

    def beat(self) -> None:
        for connection in self:
            connection.beats += 1
            connection.handler.beat()
        self._complaints.summarise(self._clock())
