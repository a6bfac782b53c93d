"""The list of a table's players, and what the host can do with it."""

from functools import partial

from maumau_protocol import replies, requests
from maumau_protocol.views import SeatView, TableView

from ..model import by_score, in_order, name_at
from ..text import turn
from ..text.words import Words
from ..tui.canvas import Canvas, Line
from ..tui.cells import clip, width_of
from ..tui.dialogs import Confirm, Dialog
from ..tui.lists import ListView
from .base import Key, Screen, Ui
from .drawing.cards import chips

_ROOM_FOR_THE_ROUND = 40  # A narrower list has only the running score.


def _finish(words: Words, table: TableView, name: str) -> Line:
    """The place in a round that was played on."""
    places = turn.places(table)
    if name not in places:
        return []
    style = "alert" if name == turn.loser(table) else "good"
    return [(style, f"{turn.finish(words, places[name], len(places))} ")]


class PlayerList(Screen):
    """Part of another screen."""

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._list = ListView()
        self._adding = False
        self._shown: object = None

    def seats(self) -> list[SeatView]:
        """In seating order, by place after a round that had places, and by rank after a match."""
        table = self.model.table
        seats = list(table.seats) if table else []
        if table and table.winners:
            return by_score(seats, table.settings.rules)
        if table and (places := turn.places(table)):
            seats.sort(key=lambda seat: places.get(seat.name, len(places) + 1))
        return seats

    def keys(self) -> list[Key]:
        seats = self.seats()
        if not (self.model.is_host and seats):
            return self._list.keys("")
        seat = seats[self._list.fit(len(seats))]
        return [
            Key("b", self._add_bot, "add_bot"),
            *self._list.keys("choose" if len(seats) > 1 else ""),
            Key("left", partial(self._change_level, seat, -1), "level" if seat.bot else "", "←→"),
            Key("right", partial(self._change_level, seat, 1)),
            Key("x", partial(self._remove, seat), "remove" if seat.name != self.model.name else ""),
        ]

    def _add_bot(self) -> None:
        self._adding = self.ui.send(requests.AddBot())

    def received(self, message: replies.Reply) -> None:
        # A new bot is chosen, so that its level is one key away.
        if self._adding and isinstance(message, replies.Update) and message.table:
            self._adding = False
            self._list.go(len(self.seats()) - 1)

    def _change_level(self, seat: SeatView, step: int) -> None:
        levels = requests.BOT_LEVELS
        if seat.bot in levels:
            level = levels[(levels.index(seat.bot) + step) % len(levels)]
            self.ui.send(requests.SetBot(seat.name, level))

    def _remove(self, seat: SeatView) -> None:
        remove = partial(self.ui.send, requests.Remove(seat.name))
        if seat.bot or seat.name == self.model.name:
            remove()
        else:
            self.ui.open(Confirm(self.ui, self.words("confirm.remove", name=seat.name), remove))

    def _find_me(self, table: TableView, seats: list[SeatView], rows: int) -> None:
        """A list that must scroll opens at your own line, and again with each result."""
        shown, self._shown = self._shown, (table.name, table.result)
        names = [seat.name for seat in seats]
        if shown != self._shown and len(names) > rows and self.model.name in names:
            self._list.go(names.index(self.model.name))

    def draw(self, canvas: Canvas) -> None:
        words, model, seats = self.words, self.model, self.seats()
        if not (table := model.table):
            return
        self._find_me(table, seats, canvas.height - 1)
        wide = canvas.width >= _ROOM_FOR_THE_ROUND
        result, counting = table.result if wide else None, wide and model.round
        notes = [", ".join(turn.seat_notes(words, model, seat)) for seat in seats]
        widest = max(
            (width_of(f"{s.name} ({n})") for s, n in zip(seats, notes, strict=True)), default=0
        )
        end = min(canvas.width - 2, 100)
        points_x, wins_x, round_x = end, end - 8, end - 15
        if result:
            hand_x = min(max(widest + 4, 16), max(round_x - 30, round_x // 2))
        else:
            hand_x = round_x - 6 if counting else wins_x - 4

        canvas.area(2, 0, hand_x - 3).put(0, 0, words("column.player"), "faint")
        canvas.right(points_x, 0, words("column.points"), "faint")
        canvas.right(wins_x, 0, words("column.wins"), "faint")
        if result:
            canvas.area(hand_x, 0, round_x - 6 - hand_x).put(0, 0, words("column.hand"), "faint")
            canvas.right(round_x, 0, words("column.round"), "faint")
        elif counting:
            canvas.right(round_x, 0, words("column.cards"), "faint")

        body = canvas.area(0, 1)
        last = zip(table.players, result.hands, result.points, strict=False) if result else ()
        left_with = {name: (hand, points) for name, hand, points in last}
        for y, index in self._list.rows(body, len(seats)):
            seat = seats[index]
            if index == self._list.index and (model.is_host or len(seats) > body.height):
                body.put(0, y, "›", "strong")  # Not ▶, which marks whose turn it is.
            body.on_click(0, y, body.width, 1, partial(self._list.go, index))
            name = ("strong" if seat.name == model.name else "", clip(seat.name, hand_x - 3))
            note = (
                "alert" if seat.offline else "faint",
                f" ({notes[index]})" if notes[index] else "",
            )
            body.area(2, y, hand_x - 3).spans(0, 0, [name, note])
            body.right(wins_x, y, str(seat.wins))
            body.right(points_x, y, str(seat.points))
            if seat.name in left_with:
                hand, points = left_with[seat.name]
                line = [*_finish(words, table, seat.name), *chips(words, in_order(hand))]
                body.area(hand_x, y, round_x - 5 - hand_x).spans(0, 0, line)
                won = result is not None and seat.name == name_at(table.players, result.winner)
                body.right(round_x, y, "✓" if won else f"+{points}", "good" if won else "")
            elif counting and (held := turn.cards_held(model, seat.name)):
                body.right(round_x, y, str(held))


class PlayersDialog(PlayerList, Dialog):
    """The same list as a dialog, during a round."""

    def keys(self) -> list[Key]:
        return super().keys() + self.back_keys("p")

    def draw(self, canvas: Canvas) -> None:
        super().draw(self.box(canvas, self.words("title.players"), 66, len(self.seats()) + 1))
