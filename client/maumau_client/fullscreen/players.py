"""The list of a table's players, with their scores and the last round's result."""

from collections.abc import Mapping
from functools import partial

from maumau_protocol import Offline, events, replies
from maumau_protocol.requests import BOT_LEVELS
from maumau_protocol.views import SeatView, TableView

from ..actions.table import perform
from ..state.model import by_place, in_order, name_at
from ..text import party, turn
from ..tui.canvas import Canvas, Line
from ..tui.dialogs import Dialog
from ..tui.layer import Key
from ..tui.lists import Column, Cursor, Item
from .base import Screen, Ui
from .drawing.cards import chips
from .drawing.people import badges, speech


class PlayerList(Screen):
    """The list of players, drawn as part of another screen."""

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._cursor = Cursor(mark="›")  # Not ►, which marks whose turn it is.

    def seats(self) -> list[SeatView]:
        """In seating order during a round, and in the order of the score between rounds."""
        seats = self.model.table.seats if self.model.table else ()
        return list(seats) if self.model.round else by_place(seats)

    def _items(self, said: Mapping[str, str] = {}) -> list[Item]:
        if not (table := self.model.table):
            return []
        looks = badges(table.seats)
        items = []
        for seat in self.seats():
            cells = self._cells(table, seat, said.get(seat.name, ""))
            row: list[str | Line] = [str(seat.place or ""), [looks[seat.name]], *cells]
            items.append(Item(row, lambda: None, identity=seat.name))
        return items

    def subject(self) -> str | None:
        item = self._cursor.chosen(self._items())
        return str(item.name) if item else None

    def keys(self) -> list[Key]:
        keys = self._cursor.keys(self._items(), enter=None)
        if not self.model.runs_table:
            return [key._replace(label="") for key in keys]
        if (seat := self.model.seat_of(self.subject() or "")) and seat.bot in BOT_LEVELS:
            at = BOT_LEVELS.index(seat.bot)
            lower, higher = (
                partial(
                    perform, self.ui, "add_bot", f"{BOT_LEVELS[to % len(BOT_LEVELS)]} {seat.name}"
                )
                for to in (at - 1, at + 1)
            )
            keys += [Key("left", lower, "level", "←→"), Key("right", higher)]
        return keys

    def received(self, message: replies.Reply | Offline) -> None:
        """Move the cursor to a new bot, so that its level is one key away, or to oneself."""
        for event in message.events if isinstance(message, replies.Update) else ():
            if isinstance(event, events.RoundEnded):
                self._cursor.name = self.model.name
            elif isinstance(event, events.Presence) and event.change == "joined":
                seat = self.model.seat_of(event.name)
                if seat and (seat.name == self.model.name or (seat.bot and self.model.runs_table)):
                    self._cursor.name = seat.name

    def _cells(self, table: TableView, seat: SeatView, said: str) -> list[str | Line]:
        words, model, result = self.words, self.model, table.result
        notes = ", ".join(turn.seat_notes(words, model, seat))
        name = [
            ("", seat.name),
            ("alert" if seat.offline else "faint", f" ({notes})" if notes else ""),
        ]
        hand: Line = []
        cost: Line = []
        if model.round:
            cost = [("", str(turn.cards_held(model, seat.name) or ""))]
        elif result:
            last = zip(table.players, result.hands, result.points, strict=False)
            for _, cards, points in (entry for entry in last if entry[0] == seat.name):
                hand = self._place(table, seat.name) + chips(words, in_order(cards))
                won = seat.name == name_at(table.players, result.winner)
                text = party.round_score(words, table.settings.rules, result, won, points)
                cost = [("good" if won else "", text)]
        if said:
            hand = [("speech", f" {said} ")]
        return [name, hand, cost, str(seat.wins), str(seat.points)]

    def _place(self, table: TableView, name: str) -> Line:
        """Return the player's place, if the last round was played on for places."""
        if name not in (places := turn.places(table)):
            return []
        style = "alert" if name == turn.loser(table) else "good"
        return [(style, f"{turn.finish(self.words, places[name], len(places))} ")]

    def draw(self, canvas: Canvas) -> None:
        words, round = self.words, self.model.round
        result = self.model.table and self.model.table.result and not round
        cost = words("column.cards") if round else words("column.round") if result else ""
        columns = [
            Column(right=True),
            Column(optional=True),
            Column(words("column.player")),
            Column(words("column.hand") if result else "", optional=True),
            Column(cost, right=True, optional=True),
            Column(words("column.wins"), right=True),
            Column(
                words.form("column.running", self.model.rules.score)
                if canvas.width >= 50
                else words("column.total"),
                right=True,
            ),
        ]
        said = speech(canvas, words, self.model.log, self.ui.session.clock())
        self._cursor.draw(canvas, self._items(said), columns)


class PlayersDialog(PlayerList, Dialog):
    """The same list as a dialog, during a round."""

    actions = ("add_bot", "remove")

    def keys(self) -> list[Key]:
        return super().keys() + self.back_keys("p")

    def draw(self, canvas: Canvas) -> None:
        super().draw(self.box(canvas, self.words("title.players"), 66, len(self.seats()) + 1))
