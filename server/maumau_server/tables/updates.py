"""Telling everyone at a table what has changed."""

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
from .table import Table
from .table_views import table_view

_HAND = pack("hand")


class TableUpdates:
    """The public part of an update is encoded once, and each player's hand is appended to it."""

    __slots__ = ("_outbox", "_table", "_view", "_waiting")

    def __init__(self, table: Table, outbox: Outbox) -> None:
        self._table = table
        self._outbox = outbox
        self._view: TableView | None = None
        # Most hands do not change with a move. By seat number: the cards, and their encoding.
        self._waiting: dict[int, tuple[list[Card], bytes]] = {}

    def view(self) -> TableView:
        """As last sent."""
        return self._view or table_view(self._table)

    def send(self, beyond_round: bool) -> None:
        table, send = self._table, self._outbox.send
        state, running, new_view = table.state, table.running, None
        if beyond_round and (view := table_view(table)) != self._view:
            self._view = new_view = view
        seq, round_view = state.log.seq, running.view() if running else None
        events, arrivals = state.log.take()
        shared = SharedFrame(Update(seq, events, new_view, round_view), _HAND)
        hands = running.round.hands if running else ()
        drawn = _cards_drawn(events)
        for person, number in state.seating.audience():
            if (connection := person.connection) is None:
                continue
            up_to_date, public = "card_table" in person.understands, shared
            if person in arrivals or (new_view and new_view.result and not up_to_date):
                own_events, view = arrivals.get(person, events), self.view()
                if not up_to_date:
                    own_events, view = without_jokers(own_events), without_joker_result(view)
                public = SharedFrame(Update(seq, own_events, view, round_view), _HAND)
            if running and number is not None and hands[number]:
                hand = self._hand(running.round, number, drawn.get(number, 0), up_to_date)
                send(connection, public.including(hand))
            else:
                send(connection, public.public())

    def _hand(self, round: Round, number: int, drawn: int, explain: bool) -> bytes:
        if drawn or number == round.turn or number in round.owes_call:
            hand = hand_view(round, number, drawn, explain)
            if self._table.paused:  # Nothing is legal.
                hand = Hand(number, hand.cards, drawn=hand.drawn, owes_call=hand.owes_call)
            return pack(hand)
        known, cards = self._waiting.get(number), round.hands[number]
        if known is None or known[0] != cards:
            known = self._waiting[number] = cards.copy(), pack(hand_view(round, number))
        return known[1]


def _cards_drawn(events: tuple[Event, ...]) -> dict[int, int]:
    drawn: dict[int, int] = {}
    for event in events:
        if isinstance(event, Drew):
            drawn[event.seat] = drawn.get(event.seat, 0) + event.count
    return drawn
