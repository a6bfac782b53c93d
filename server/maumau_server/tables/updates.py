"""Telling everyone at a table what has changed."""

from dataclasses import dataclass, replace

from maumau_protocol.cards import Card
from maumau_protocol.codec import pack
from maumau_protocol.events import Drew, Event
from maumau_protocol.framing import SharedFrame
from maumau_protocol.replies import Update
from maumau_protocol.views import Hand, TableView

from ..game.round import Round
from ..game.views import hand_view
from ..older_clients import without_joker_result, without_jokers
from ..outbox import Outbox
from ..person import Connection, Person
from .table import Table
from .table_views import table_view

_HAND = pack("hand")


@dataclass(slots=True)
class _Reader:
    """Someone online at the table."""

    person: Person
    connection: Connection
    number: int | None  # Their seat in the running round.
    up_to_date: bool  # Their client knows card tables.
    # Most hands do not change with a move. These are the cards last sent while they waited.
    cards: list[Card] | None = None
    hand: bytes = b""


class TableUpdates:
    """The public part of an update is encoded once, and each player's hand is appended to it."""

    __slots__ = ("_outbox", "_readers", "_table", "_view")

    def __init__(self, table: Table, outbox: Outbox) -> None:
        self._table = table
        self._outbox = outbox
        self._view: TableView | None = None
        self._readers: list[_Reader] = []

    def view(self) -> TableView:
        """As last sent."""
        return self._view or table_view(self._table)

    def send(self, beyond_round: bool) -> None:
        log, running = self._table.state.log, self._table.running
        new_view = self._look_again() if beyond_round else None
        events, arrivals = log.take()
        update = Update(log.seq, events, new_view, running.view() if running else None)
        shared, send = SharedFrame(update, _HAND), self._outbox.send
        if running:
            round = running.round
            hands, drawn = round.hands, _cards_drawn(events)
            busy = {round.turn, *round.owes_call, *drawn}
        for reader in self._readers:
            public = shared
            if beyond_round:
                public = self._own_update(reader, update, arrivals) or shared
            if not running or (number := reader.number) is None or not (cards := hands[number]):
                data = public.public()
            elif number in busy:
                data = public.including(self._hand(round, number, drawn, reader.up_to_date))
            else:
                if cards != reader.cards:
                    reader.cards, reader.hand = cards.copy(), pack(hand_view(round, number))
                data = public.including(reader.hand)
            send(reader.connection, data)

    def _look_again(self) -> TableView | None:
        """Nobody comes or goes within a mere move. Returns the table's view, if that is new."""
        self._readers = [
            _Reader(person, person.connection, number, "card_table" in person.understands)
            for person, number in self._table.state.seating.audience()
            if person.connection
        ]
        last, self._view = self._view, table_view(self._table)
        return self._view if self._view != last else None

    def _own_update(
        self, reader: _Reader, update: Update, arrivals: dict[Person, tuple[Event, ...]]
    ) -> SharedFrame | None:
        """For someone who has just arrived, or whose older client would misread a joker."""
        shows_result = update.table and update.table.result
        if reader.person not in arrivals and (reader.up_to_date or not shows_result):
            return None
        events, view = arrivals.get(reader.person, update.events), self.view()
        if not reader.up_to_date:
            events, view = without_jokers(events), without_joker_result(view)
        return SharedFrame(replace(update, events=events, table=view), _HAND)

    def _hand(self, round: Round, number: int, drawn: dict[int, int], explain: bool) -> bytes:
        hand = hand_view(round, number, drawn.get(number, 0), explain)
        if self._table.paused:  # Nothing is legal.
            hand = Hand(number, hand.cards, drawn=hand.drawn, owes_call=hand.owes_call)
        return pack(hand)


def _cards_drawn(events: tuple[Event, ...]) -> dict[int, int]:
    drawn: dict[int, int] = {}
    for event in events:
        if type(event) is Drew:
            drawn[event.seat] = drawn.get(event.seat, 0) + event.count
    return drawn
