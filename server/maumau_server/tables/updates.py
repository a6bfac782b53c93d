"""Saving what has changed at a table, and telling everyone there."""

from dataclasses import replace

from maumau_protocol.cards import Card
from maumau_protocol.codec import pack
from maumau_protocol.events import Drew, Event, Rotated, Swapped
from maumau_protocol.framing import SharedFrame
from maumau_protocol.replies import Update
from maumau_protocol.views import Hand, SeatView, TableView

from ..game.round import Round
from ..game.views import hand_view
from ..outbox import Outbox
from ..saved_format import SavedTable
from . import match, rounds
from .table import Table

_HAND = pack("hand")


def table_view(table: Table) -> TableView:
    state, running, seats = table.state, table.running, table.seating.seats
    tallies = match.tallies(state.match, (seat.name for seat in seats))
    places = rounds.places(state)
    return TableView(
        id=state.id,
        name=state.name,
        settings=replace(state.settings, rules=table.rules),
        seats=tuple(
            SeatView(
                name=seat.name,
                bot=seat.bot,
                offline=seat.offline,
                stand_in=seat.stand_in or (seat.saved.removed and not seat.bot),
                wins=tally.wins,
                points=tally.points,
                removed=seat.saved.removed,
                learning=seat.saved.learning,
                out=tally.out,
                place=places.get(seat.name, 0),
                look=seat.saved.look,
                moves_to=seat.saved.moves_to,
            )
            for seat, tally in zip(seats, tallies, strict=True)
        ),
        host=table.host.name if table.host else None,
        watchers=len(table.seating.watchers),
        players=table.players,
        round=state.match.played + 1 if running else state.match.played,
        finished=state.finished,
        paused=running is not None and (table.paused or not table.attended),
        result=state.result,
        winners=state.match.winners,
        stage=state.stage,
        hurried=state.hurried,
        paused_by=state.paused_by,
        locked=state.locked,
        removed=tuple(player.name for player in state.barred),
        bot_delay=state.bot_delay,
        sheet=() if running else state.match.sheet,
    )


class Publisher:
    """The public part of an update is encoded once, and each player's hand is appended to it."""

    def __init__(self, table: Table, outbox: Outbox, saved: SavedTable | None) -> None:
        self.view = table_view(table)  # As last sent.
        self._table = table
        self._outbox = outbox
        self._saved = saved
        # Most hands do not change with a move: by seat, the cards last sent and their encoding.
        self._waiting_hands: dict[int, tuple[list[Card], bytes]] = {}

    def publish(self, whole_table: bool, turn_used: float = 0) -> None:
        """Save and send what has changed. Without `whole_table`, that is only the round."""
        table, journal, running = self._table, self._table.journal, self._table.running
        new_view, events = None, tuple(journal.new_events)
        if whole_table:
            if table.state != self._saved:
                self._outbox.save(table.state)
            self._saved = table.state
            if (view := table_view(table)) != self.view:
                self.view = new_view = view
        round, round_view = (running.round, running.view()) if running else (None, None)
        if entry := journal.next_entry(round, self.view.players, turn_used):
            self._outbox.save(entry)
        self._send(Update(journal.seq, events, new_view, round_view), round)
        table.arrivals.clear()

    def _send(self, update: Update, round: Round | None) -> None:
        table, seats = self._table, self._table.seating.by_person
        shared, drawn = SharedFrame(update, _HAND), _cards_drawn(update.events)
        for person in table.seating.people():
            if not person.connection:
                continue
            public, number = shared, seats[person].number if person in seats else None
            if person in table.arrivals:
                missed = table.journal.since(table.arrivals[person])
                public = SharedFrame(replace(update, events=missed, table=self.view), _HAND)
            if round and number is not None and round.hands[number]:
                data = public.including(self._hand(round, number, drawn.get(number, 0)))
            else:
                data = public.public()
            self._outbox.send(person.connection, data)

    def _hand(self, round: Round, number: int, drawn: int) -> bytes:
        if number == round.turn or drawn or number in round.owes_call or round.can_jump(number):
            hand = hand_view(round, number, drawn)
            if self._table.paused:  # Nothing is legal.
                hand = Hand(number, hand.cards, drawn=hand.drawn, owes_call=hand.owes_call)
            return pack(hand)
        cards, sent = round.hands[number], self._waiting_hands.get(number)
        if sent is None or sent[0] != cards:
            sent = self._waiting_hands[number] = cards.copy(), pack(hand_view(round, number))
        return sent[1]


def _cards_drawn(events: tuple[Event, ...]) -> dict[int, int]:
    drawn: dict[int, int] = {}
    for event in events:
        if type(event) is Drew:
            drawn[event.seat] = drawn.get(event.seat, 0) + event.count
        elif type(event) in (Swapped, Rotated):  # Those cards may be in another hand now.
            drawn.clear()
    return drawn
