"""The projector: everything public, turning its own pages."""

import math
from collections.abc import Sequence
from typing import TypeVar

from maumau_protocol import Address, replies
from maumau_protocol.views import Miniature

from ...model import name_at
from ...phrases import party
from ..base import Key, Screen
from ..widgets.canvas import Canvas, Line
from ..widgets.cards import (
    chip,
    with_suits,
)
from ..widgets.large_print import big
from ..widgets.text import clip, width_of, wrap
from .tournament import HEAT_WIDTH, bracket_blocks

T = TypeVar("T")

PAGE_SECONDS = 6
_TILE_WIDTH, _TILE_HEIGHT = 25, 6


def _room(canvas: Canvas) -> int:
    """How many tables fit on a page."""
    return max(1, canvas.width // _TILE_WIDTH) * max(1, (canvas.height - 1) // _TILE_HEIGHT)


class WallScreen(Screen):
    def title(self) -> list[str]:
        tournament = self.model.tournament
        return [party.tournament_state(self.words, tournament)] if tournament else []

    def keys(self) -> list[Key]:
        return [Key("q", self.ui.quit), Key("escape", self.ui.quit)]

    def _page(self, pages: Sequence[T]) -> tuple[T, str]:
        """The page whose time it is, and a note of that if there are several."""
        if len(pages) == 1:
            return pages[0], ""
        now = self.ui.session.clock()
        self.ui.redraw_in(PAGE_SECONDS - now % PAGE_SECONDS)
        index = int(now / PAGE_SECONDS) % len(pages)
        return pages[index], self.words("wall.page", page=index + 1, pages=len(pages))

    def draw(self, canvas: Canvas) -> None:
        wall = self.model.wall or replies.Wall(())
        top = self._draw_invitation(canvas)
        ticker = max(1, min(5, canvas.height // 9))
        middle = canvas.area(0, top, height=canvas.height - top - ticker)
        side = self._side_width(middle, len(wall.tables))
        self._draw_tables(middle.area(0, 0, middle.width - side), wall.tables)
        if side:
            self._draw_standings(middle.area(middle.width - side + 1, 0), wall)
        for y, moment in enumerate(wall.moments[::-1][:ticker]):
            style = "faint" if y else "strong" if moment.kind == "win" else "loud"
            text = f"{'›' if y else '▶'} {party.moment(self.words, moment)}"
            canvas.spans(0, canvas.height - ticker + y, with_suits(text, style))

    def _side_width(self, canvas: Canvas, tables: int) -> int:
        """A bracket gets a second column where that puts no table on another page."""
        column, tournament = HEAT_WIDTH + 1, self.model.tournament
        rest = canvas.area(2 * column, 0)
        if tournament and tournament.stages and rest.width >= _TILE_WIDTH and tables <= _room(rest):
            return 2 * column
        return column if canvas.width >= column + _TILE_WIDTH else 0

    def _draw_invitation(self, canvas: Canvas) -> int:
        """In large print as far as there is room. Returns the rows used."""
        words, welcome = self.words, self.model.welcome
        if not welcome.addresses:
            return 0
        address = welcome.addresses[0]
        command, y = f"maumau-client {address}", 0
        for parts in ([command], ["maumau-client", address], [address]):
            large = [big(part, words.ascii) or [] for part in parts]
            rows = [row for part in large for row in part]
            if (
                all(large)
                and max(map(len, rows)) <= canvas.width
                and len(rows) <= canvas.height // 3
            ):
                for y, row in enumerate(rows, 1):
                    canvas.centre(y - 1, row, "strong")
                break
        if welcome.download:
            try:
                page = words("wall.download", address=Address.parse(address).with_port)
            except ValueError:
                page = ""
            command += f"     {page}" * (width_of(command + page) + 5 <= canvas.width)
        canvas.centre(y, command)
        return y + 1 + (canvas.height >= 30)

    def _draw_tables(self, canvas: Canvas, tables: Sequence[Miniature]) -> None:
        if not tables:
            canvas.centre(canvas.height // 2, self.words("wall.empty"), "faint")
            return
        across, room = max(1, canvas.width // _TILE_WIDTH), _room(canvas)
        page, note = self._page([tables[n : n + room] for n in range(0, len(tables), room)])
        # Few tables get the height to list more of their players.
        most = max(len(table.table.seats) for table in page) + 2
        height = max(_TILE_HEIGHT, min(most, (canvas.height - 1) // math.ceil(len(page) / across)))
        width = canvas.width // across
        for index, table in enumerate(page):
            y, x = divmod(index, across)
            self._draw_table(canvas.area(x * width, y * height, width - 1, height), table)
        canvas.centre(canvas.height - 1, note, "faint")

    def _draw_table(self, canvas: Canvas, miniature: Miniature) -> None:
        words, table, round = self.words, miniature.table, miniature.round
        box = canvas.box(table.name, "faint")
        state = party.table_state(words, table, self.model.tournament)
        canvas.right(canvas.width - 1, canvas.height - 1, f" {state} ")
        absent = {seat.name for seat in table.seats if seat.offline}
        if round is None:
            rows = [
                ("", seat.name, words("wall.points", count=seat.points)) for seat in table.seats
            ]
        else:
            style, top = chip(words, round.top)
            wish = f" → {words.mark(round.wish)}" if round.wish else ""
            owed = f" +{round.owed}" if round.owed else ""
            canvas.put(1, canvas.height - 1, f" {top}{wish}{owed} ", f"{style} strong")
            seats = [seat for seat, count in enumerate(round.counts) if count]
            if len(seats) > box.height:
                step = -1 if round.reversed else 1
                seats.sort(key=lambda seat: step * (seat - round.turn) % len(round.counts))
            rows = [
                (
                    "▶" if seat == round.turn else "",
                    name_at(miniature.players, seat),
                    "MAU! " * (seat in round.called) + str(round.counts[seat]),
                )
                for seat in seats
            ]
        if len(rows) > box.height:
            rows[box.height - 1 :] = [("", words("more", count=len(rows) - box.height + 1), "")]
        for y, (mark, name, figure) in enumerate(rows):
            end = box.right(box.width, y, figure, "loud" * figure.startswith("MAU"))
            note = f" ({words('seat.offline')})" * (name in absent)
            box.put(0, y, clip(f"{mark:1} {name}{note}", end - 1), "strong" if mark else "")

    def _draw_standings(self, canvas: Canvas, wall: replies.Wall) -> None:
        """The bracket while it is played, and in turn with the leaderboard once it is over."""
        tournament, pages = self.model.tournament, []
        if tournament and tournament.state != "cancelled" and tournament.entrants:
            pages = self._bracket_pages(canvas, tournament)
        if not pages or (tournament and tournament.champion):
            pages.append(self._leaderboard(canvas, wall))
        page, note = self._page(pages)
        for y, line in enumerate(page):
            canvas.spans(0, y, line)
        canvas.centre(canvas.height - 1, note, "faint")

    def _bracket_pages(self, canvas: Canvas, tournament: replies.Tournament) -> list[list[Line]]:
        words = self.words
        blocks = bracket_blocks(words, tournament, canvas.width)
        if sum(map(len, blocks)) >= canvas.height:  # Pages are for the stage being played.
            blocks = bracket_blocks(words, tournament, canvas.width, earlier=False)
        if tournament.champion:
            champion = party.tournament_state(words, tournament)
            blocks.insert(0, [[("banner", line)] for line in wrap(champion, canvas.width)])
        pages: list[list[Line]] = [[]]
        for block in blocks:
            if pages[-1] and len(pages[-1]) + len(block) > canvas.height - 1:
                pages.append([])
            pages[-1] += block
        return pages

    def _leaderboard(self, canvas: Canvas, wall: replies.Wall) -> list[Line]:
        words, width = self.words, canvas.width
        title = f"{words('scores.evening'):{width - 6}}{words('column.wins'):>6}"
        lines: list[Line] = [[("strong", title)]]
        for rank, score in enumerate(wall.evening[: max(0, canvas.height - 2)], 1):
            name = clip(f"{rank:2} {party.scorer(words, score)}", width - 5)
            lines.append([("", f"{name}{score.wins:{max(1, width - width_of(name))}}")])
        return lines
