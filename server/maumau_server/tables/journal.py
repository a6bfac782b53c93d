"""A table's journal: its numbered events and its round's actions, each saved just once."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from maumau_protocol.events import Event, RoundBegan

from ..game.record import Record, record_of
from ..game.round import Round
from ..saved_format import LOG_LENGTH, JournalEntry


class Journal:
    def __init__(self, table: int, saved: Sequence[JournalEntry] = ()) -> None:
        self._last = last = saved[-1] if saved else JournalEntry(table, 0, 0, 0)
        self.seq = last.seq  # The number of the newest event.
        self.decision = last.decision  # The number of the choice that the table waits for.
        self.events = deque((event for entry in saved for event in entry.events), LOG_LENGTH)
        self.new_events: list[Event] = []
        # The round that the last entry was about, and how much of it has been written.
        self._round: Round | None = None
        self._actions = self._shuffles = 0

    def add(self, *events: Event) -> None:
        self.seq += len(events)
        self.events += events
        self.new_events += events

    def since(self, seen: int | None) -> tuple[Event, ...]:
        """What someone has missed who last heard the event with this number."""
        log = tuple(self.events)
        if seen is not None and 0 <= self.seq - seen <= len(log):
            return log[len(log) - (self.seq - seen) :]
        # Seat numbers in earlier events would mean players whom the client cannot name.
        starts = [index for index, event in enumerate(log) if isinstance(event, RoundBegan)]
        return log[max(starts, default=0) :]

    def mark_written(self, round: Round | None) -> None:
        self._round = round
        if round:
            self._actions, self._shuffles = len(round.actions), len(round.shuffles)

    def next_entry(
        self, round: Round | None, players: Sequence[str], turn_used: float = 0
    ) -> JournalEntry | None:
        """All that has happened since the last entry, if anything has."""
        last, events = self._last, tuple(self.new_events)
        head = last.table, last.number + 1, self.seq, self.decision, events
        if round is None:
            entry = JournalEntry(*head)
        elif round is not self._round:
            entry = JournalEntry(*head, last.number + 1, deal=record_of(round, players))
        else:
            actions = tuple(round.actions[self._actions :])
            shuffles = tuple(round.shuffles[self._shuffles :])
            progress = actions, shuffles, None, round.must_pass(), turn_used
            entry = JournalEntry(*head, last.round, *progress)
        if not (events or entry.actions or turn_used or self.decision != last.decision):
            return None
        self._last = entry
        self.new_events.clear()
        self.mark_written(round)
        return entry

    def whole(self, players: Sequence[str]) -> JournalEntry:
        """One entry that can stand for all so far, for a store that has missed some."""
        last, deal = self._last, record_of(self._round, players) if self._round else None
        number, events = last.round or last.number, tuple(self.events)
        return replace(last, number=number, events=events, deal=deal, actions=(), shuffles=())


def saved_round(saved: Sequence[JournalEntry]) -> Record | None:
    """The round that was running when the last entry was written."""
    if not saved or not saved[-1].round:
        return None
    first, *later = (entry for entry in saved if entry.round == saved[-1].round)
    if first.deal is None:
        raise ValueError("the deal of its round is missing")
    return replace(
        first.deal,
        actions=(*first.deal.actions, *(action for entry in later for action in entry.actions)),
        shuffles=(*first.deal.shuffles, *(cards for entry in later for cards in entry.shuffles)),
    )


def resumed_round(saved: Sequence[JournalEntry]) -> Round | None:
    """The same round, played again up to its last saved action."""
    if (record := saved_round(saved)) is None:
        return None
    round = record.deal()
    draws = [n for n, action in enumerate(record.actions) if action.do == "draw"]
    for number, action in enumerate(record.actions):
        # A replay passes by itself after a draw that does not fit. The last such pass may be
        # still to come.
        round.hides_unplayable_draws = saved[-1].must_pass and number >= draws[-1]
        round.apply(action)
    return round
