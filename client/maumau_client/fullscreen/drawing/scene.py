"""The public part of a round, as the table, a replay and the wall all show it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from maumau_protocol.cards import Card
from maumau_protocol.views import RoundView, SeatView

from ...state.model import name_at
from ...text.turn import absence, in_place
from ...text.words import Words
from ...tui.canvas import Line, Span
from ...tui.cells import clip
from .motion import Flight
from .people import badges


class Scene(NamedTuple):
    words: Words
    round: RoundView
    players: tuple[str, ...]
    seats: Mapping[str, SeatView]
    me: str = ""
    flights: Sequence[Flight] = ()
    open_hands: Sequence[Sequence[Card]] = ()  # In a replay.
    speech: Mapping[str, str] = {}  # What players have just said, by name.

    @property
    def my_seat(self) -> int | None:
        return self.players.index(self.me) if self.me in self.players else None

    def badge(self, seat: int) -> Span:
        """The player's colour, as a style, and their mark."""
        gone = (SeatView(name) for name in self.players if name not in self.seats)
        return badges([*self.seats.values(), *gone]).get(name_at(self.players, seat), ("", " "))

    def name(self, seat: int, width: int) -> str:
        """With "(bot)" where that fits."""
        name = name_at(self.players, seat)
        if name == self.me:
            return self.words("you")
        view, marked = self.seats.get(name), f"{name} ({self.words('seat.bot')})"
        return marked if view and view.bot and clip(marked, width) == marked else clip(name, width)

    def notes(self, seat: int) -> Line:
        """What is special about a seat, the most urgent first."""
        words, round, name = self.words, self.round, name_at(self.players, seat)
        notes = []
        if seat in round.out:
            notes.append(("good", in_place(words, round.out.index(seat) + 1)))
        elif not round.counts[seat] and seat != round.turn:
            notes.append(("faint", words("seat.left")))
        elif seat in round.called:
            notes.append(("loud", f"{words.call().upper()}!"))
        elif seat in round.catchable and name != self.me:  # No nagging.
            notes.append(("alert", words("seat.no_call")))
        if waits := sum(round.waiting[seat : seat + 1]):
            notes.append(("alert", words("seat.waits", count=waits)))
        if (view := self.seats.get(name)) and (view.offline or view.stand_in):
            notes.append(("alert", f"({absence(words, view)})"))
        elif view and view.learning:
            notes.append(("good", f"({words('seat.learning')})"))
        return notes

    def label(self, seat: int) -> Line:
        """A seat in one line."""
        text = f"{self.name(seat, 20)} {self.round.counts[seat] or ''}".rstrip()
        line = [
            self.badge(seat),
            ("turn", f"► {text} ") if seat == self.round.turn else ("", f" {text}"),
        ]
        return line + [(style, f" {note}") for style, note in self.notes(seat)]

    def demands(self) -> Line:
        """What the top card does not say by itself, the most urgent first."""
        words, round, demands = self.words, self.round, []
        if round.owed:
            demands.append(("alert", words("pile.owed", count=round.owed)))
        elif round.phase == "answer_skip":
            key = "pile.skips" if round.skips > 1 else "pile.skip"
            demands.append(("alert", words(key, count=round.skips)))
        if round.demand:
            demands.append(("loud", words("pile.demand", rank=words.many(round.demand))))
        elif round.wish:
            demands.append(("strong", f"{words('pile.wished')} {words.suit(round.wish)}"))
        elif round.free:
            demands.append(("strong", words("pile.free")))
        elif round.follow:
            demands.append(("strong", words("pile.follow", card=words.card(round.follow))))
        return demands
