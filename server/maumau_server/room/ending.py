"""Sending a party's results: to everyone when it ends, and to whoever comes later or asks."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from maumau_protocol.codec import pack
from maumau_protocol.framing import frame_with_list
from maumau_protocol.replies import Results

from ..context import Context
from ..outbox import Crash
from ..people import Person
from ..saved_format import Arrived, Change, HistoryChange, PartyEnded, SavedParty
from .history import History, party_info

_PEOPLE_IN_RESULTS = 500


class _Prepared(NamedTuple):
    """One party's results, ready to be sent to any number of people."""

    party: int
    results: Results
    packed_standings: list[bytes]
    index_of_line: dict[str, int]


class Ending:
    """Results are read from the store. So an ending has three steps: it is asked for, it is
    committed with the last rounds, and only then is it shown.
    """

    def __init__(self, context: Context, history: History) -> None:
        self.is_due = False  # It has been handed to the store, and has yet to be shown.
        self._context = context
        self._history = history
        self._waiting: list[Callable[[bool], None]] = []
        self._prepared: _Prepared | None = None

    def begin(self, then: Callable[[bool], None]) -> None:
        """End the party. After the commit, `then` is told whether the results could be shown."""
        self._context.outbox.save(PartyEnded())
        self._waiting.append(then)

    def note_commit(self, changes: Iterable[Change]) -> None:
        """Take note of the changes that are about to be stored."""
        for change in changes:
            if isinstance(change, PartyEnded):
                self.is_due = True
            if isinstance(change, HistoryChange | SavedParty) and not isinstance(change, Arrived):
                self.forget_results()

    def forget_results(self) -> None:
        self._prepared = None

    def has_work(self, saving: bool) -> bool:
        return self.is_due and (saving or bool(self._waiting))

    def tick(self, saving: bool) -> None:
        """Show the results if they are due. While saving fails, they stay due."""
        if not self.is_due:
            return
        if saving:
            self.is_due = False
            try:
                self.send(self._history.just_ended(), self._context.people, finale=True)
            except Exception as error:
                self._context.outbox.report(Crash("the party's results", error))
        waiting, self._waiting = self._waiting, []
        for then in waiting:
            then(saving)

    def send(self, party: int | None, people: Iterable[Person], finale: bool) -> None:
        prepared = self._prepare(party or self._history.present_party())
        for person in people:
            you = prepared.index_of_line.get(self._history.line_of(person.player) or "")
            head = replace(prepared.results, standings=(), you=you, finale=finale)
            data = frame_with_list(head, "standings", prepared.packed_standings)
            self._context.outbox.send_all([person], data)

    def _prepare(self, party: int) -> _Prepared:
        """The last results are kept, since a whole room may ask for them at once."""
        if self._prepared is None or self._prepared.party != party:
            results = self._history.results(party_info(self._history, party), _PEOPLE_IN_RESULTS)
            self._prepared = _Prepared(
                party=party,
                results=results,
                packed_standings=[pack(placing) for placing in results.standings],
                index_of_line={p.score.name: n for n, p in enumerate(results.standings)},
            )
        return self._prepared
