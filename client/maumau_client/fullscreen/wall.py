"""The wall: everything public, turning its own pages."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from maumau_protocol import Address, replies
from maumau_protocol.views import Miniature

from ..text import party
from ..tui.canvas import Canvas, Line
from ..tui.cells import fill, width_of, wrap
from ..tui.large_print import large_lines
from ..tui.layer import Key
from .base import Screen
from .drawing.cards import draw_emblem, with_suits
from .drawing.celebration import CHAMPION_SECONDS, celebrate_champion
from .drawing.tile import SMALLEST_TILE, draw_tile, tile_grid
from .start import quit_keys
from .tournament import HEAT_WIDTH, standings_blocks

T = TypeVar("T")

PAGE_SECONDS = 6


class WallScreen(Screen):
    def title(self) -> list[str]:
        model = self.model
        title = [model.party.title] if model.party.title else []
        if model.tournament:
            title.append(party.tournament_state(self.words, model.tournament))
        return title

    def keys(self) -> list[Key]:
        return [key._replace(listed=False) for key in quit_keys(self.ui)]

    def _page(self, canvas: Canvas, pages: Sequence[T]) -> tuple[T, str]:
        """The page whose time it is, and a note of that if there are several."""
        if len(pages) == 1:
            return pages[0], ""
        now = self.ui.session.clock()
        canvas.redraw_in(PAGE_SECONDS - now % PAGE_SECONDS)
        index = int(now / PAGE_SECONDS) % len(pages)
        return pages[index], self.words("wall.page", page=index + 1, pages=len(pages))

    def draw(self, canvas: Canvas) -> None:
        wall = self.model.wall or replies.Wall(())
        top = self._draw_champion(canvas, wall)
        top += self._draw_invitation(canvas.area(0, top), wall, large=not top)
        ticker = max(1, min(len(wall.moments), 5, canvas.height // 12))
        middle = canvas.area(0, top, height=canvas.height - top - ticker)
        side = self._side_width(middle, wall)
        self._draw_tables(middle.area(0, 0, middle.width - side), wall.tables)
        if side:
            self._draw_standings(middle.area(middle.width - side + 1, 0), wall)
        rules = {miniature.table.name: miniature.table.rules for miniature in wall.tables}
        for y, moment in enumerate(wall.moments[::-1][:ticker]):
            words = self.words.at(rules[moment.table]) if moment.table in rules else self.words
            style = "faint" if y else "strong" if moment.kind == "win" else "loud"
            text = f"{'›' if y else '▶'} {party.moment(words, moment)}"
            canvas.spans(0, canvas.height - ticker + y, with_suits(text, style))

    def _side_width(self, canvas: Canvas, wall: replies.Wall) -> int:
        """A long bracket gets a second column where that puts no table on another page."""
        column, tournament = HEAT_WIDTH + 1, self.model.tournament
        if not (tournament or wall.evening) or canvas.width < column + SMALLEST_TILE.width:
            return 0
        rest = canvas.area(2 * column, 0, height=canvas.height - 1)
        if tournament and tournament.stages and rest.width >= 2 * SMALLEST_TILE.width:
            across, down = tile_grid(rest, len(wall.tables))
            pages = self._tournament_pages(canvas.area(0, 0, HEAT_WIDTH), tournament)
            if len(pages) > 1 and len(wall.tables) <= across * down:
                return 2 * column
        return column

    def _draw_champion(self, canvas: Canvas, wall: replies.Wall) -> int:
        """Returns the rows used."""
        tournament, since = self.model.tournament, self.model.crowned_at
        if not (tournament and tournament.champion and canvas.height >= 16):
            return 0
        fresh = since + CHAMPION_SECONDS - self.ui.session.clock()
        if fresh > 0:
            canvas.redraw_in(fresh)
        busy = fresh <= 0 and any(miniature.round for miniature in wall.tables)
        rows = max(5, canvas.height // 6) if busy else canvas.height // 2
        celebrate_champion(self.ui, canvas.area(0, 0, height=rows), tournament, since)
        return rows

    def _draw_invitation(self, canvas: Canvas, wall: replies.Wall, large: bool) -> int:
        """How to join, the larger the fewer tables there are to show. Returns the rows used."""
        words, welcome, y = self.words, self.model.welcome, 0
        notes = party.server_lines(words, self.ui.session)
        if welcome.addresses:
            address = welcome.addresses[0]
            command = f"maumau-client {address}"
            for row in self._large_command(canvas, wall, address) if large else ():
                canvas.centre(y, row, "strong")
                y += 1
            with suppress(ValueError):
                page = words("wall.download", address=Address.parse(address).with_port)
                if welcome.download and width_of(command + page) + 5 <= canvas.width:
                    command += f"     {page}"
            canvas.centre(y, command)
            y += 1
        for line in wrap(" ".join(notes), canvas.width)[: canvas.height // 10]:
            canvas.centre(y, line, "faint")
            y += 1
        return y

    def _large_command(self, canvas: Canvas, wall: replies.Wall, address: str) -> list[str]:
        begun = sum(miniature.table.round > 0 for miniature in wall.tables)
        height = max(3, canvas.height // {0: 3, 1: 6}.get(begun, 12))
        one_line, two_lines, bare = (
            large_lines(texts, canvas.width, height, self.words.ascii)
            for texts in ([f"maumau-client {address}"], ["maumau-client", address], [address])
        )
        return two_lines if len(two_lines) > 2 * len(one_line) + 1 else one_line or bare

    def _draw_tables(self, canvas: Canvas, tables: Sequence[Miniature]) -> None:
        if not tables:
            draw_emblem(canvas.area(0, 1, height=canvas.height - 2), self.words)
            canvas.centre(canvas.height - 1, self.words("wall.empty"), "faint")
            return
        area = canvas.area(0, 0, height=canvas.height - 1)
        across, down = tile_grid(area, len(tables))
        room = across * down
        page, note = self._page(canvas, [tables[n : n + room] for n in range(0, len(tables), room)])
        height = area.height // math.ceil(len(page) / across)
        for index, table in enumerate(page):
            y, x = divmod(index, across)
            width = (area.width + 1) // min(across, len(page) - y * across)
            state = party.table_state(self.words, table.table, self.model.tournament)
            draw_tile(area.area(x * width, y * height, width - 1, height), self.words, table, state)
        canvas.centre(canvas.height - 1, note, "faint")

    def _draw_standings(self, canvas: Canvas, wall: replies.Wall) -> None:
        """The tournament while it is played, and in turn with the leaderboard once it is over."""
        tournament, pages = self.model.tournament, []
        if tournament and tournament.state != "cancelled" and tournament.entrants:
            pages = self._tournament_pages(canvas, tournament)
        if not pages or (tournament and tournament.champion):
            pages.append(self._leaderboard(canvas, wall))
        page, note = self._page(canvas, pages)
        for y, line in enumerate(page):
            canvas.spans(0, y, line)
        canvas.centre(canvas.height - 1, note, "faint")

    def _tournament_pages(self, canvas: Canvas, tournament: replies.Tournament) -> list[list[Line]]:
        blocks = standings_blocks(self.words, tournament, canvas.width)
        if sum(map(len, blocks)) >= canvas.height:  # Pages are for the stage being played.
            blocks = standings_blocks(self.words, tournament, canvas.width, earlier=False)
        pages: list[list[Line]] = [[]]
        for block in blocks:
            if pages[-1] and len(pages[-1]) + len(block) > canvas.height - 1:
                pages.append([])
            pages[-1] += block
        return pages

    def _leaderboard(self, canvas: Canvas, wall: replies.Wall) -> list[Line]:
        words, width = self.words, canvas.width
        title = fill(self.model.party.title or words("scores.evening"), width - 6)
        lines: list[Line] = [[("strong", f"{title}{words('column.wins'):>6}")]]
        for rank, score in enumerate(wall.evening[: max(0, canvas.height - 2)], 1):
            name = fill(f"{rank:2} {party.scorer(words, score)}", width - 5)
            lines.append([("", f"{name}{score.wins:5}")])
        return lines
