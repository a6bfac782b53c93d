"""The wall: what is happening at the party, for a big screen that nobody operates."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from maumau_protocol import Offline, replies
from maumau_protocol.views import Miniature, Moment, Settings

from ..state.model import by_place
from ..text import party, tournaments
from ..text.rules import as_sentence, match_length
from ..tui.canvas import Canvas, Line
from ..tui.cells import clip, width_of
from ..tui.large_print import large_lines, large_print
from ..tui.layer import Key
from .base import Screen, Ui
from .drawing.board import Row, draw_large_rows, draw_small_rows, print_height, row_height
from .drawing.cards import draw_emblem, with_suits
from .drawing.celebration import CHAMPION_SECONDS, celebrate, celebrate_champion
from .drawing.podium import draw_results
from .drawing.tile import SMALLEST_TILE, draw_pause, draw_tile, moment_as_win, tile_grid
from .start import quit_keys
from .tournament import HEAT_WIDTH, standings_blocks

T = TypeVar("T")

PAGE_SECONDS = 6
LINGER_SECONDS = 30  # A table keeps its place between rounds, or the others would jump about.
# For so long a moment fills its table's tile.
_MOMENT_SECONDS = {"match": 15, "win": 6, "wish_finish": 6, "penalty": 3, "missed_call": 3}
_PODIUM_SECONDS = 15
_LEADERS = 10
_WIDEST_STANDINGS = 84
_ROOM_FOR_MATCH_LENGTH = 90


class _Seen(NamedTuple):
    moment: Moment
    at: float


def _only_match(tables: Sequence[Miniature]) -> Miniature | None:
    is_match = len(tables) == 1 and (tables[0].match_rounds or tables[0].match_points)
    return tables[0] if is_match else None


class WallScreen(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._played_at: dict[str, float] = {}  # When each table was last seen in a round.
        self._playing: list[str] = []
        self._moments: dict[str, _Seen] = {}  # Each table's latest.
        self._heard_at = 0.0  # When the tables' clocks were last told.
        self._last_moment: int | None = None  # Those that came before the wall are no news.

    def received(self, message: replies.Reply | Offline) -> None:
        if isinstance(message, replies.Welcome):
            self._last_moment = None
        elif isinstance(message, replies.Wall):
            now, names = self.ui.session.clock(), {each.table.name for each in message.tables}
            self._heard_at = now
            self._played_at |= dict.fromkeys(self._playing, now)
            self._playing = [each.table.name for each in message.tables if each.round]
            for moment in message.moments:
                is_news = self._last_moment is not None and moment.number > self._last_moment
                if is_news and moment.kind in _MOMENT_SECONDS:
                    self._moments[moment.table] = _Seen(moment, now)
            self._last_moment = max((moment.number for moment in message.moments), default=0)
            self._played_at = {n: at for n, at in self._played_at.items() if n in names}
            self._moments = {n: seen for n, seen in self._moments.items() if n in names}

    def title(self) -> list[str]:
        model = self.model
        title = [model.party.title] if model.party.title else []
        if self._tournament() and not model.finale:
            title.append(tournaments.tournament_state(self.words, model.tournament))
        return title

    def keys(self) -> list[Key]:
        return [key._replace(listed=False) for key in quit_keys(self.ui)]

    def _is_within(self, canvas: Canvas, since: float, seconds: float) -> bool:
        """Whether less than `seconds` have passed. If so, redraw when that time is up."""
        if (left := since + seconds - self.ui.session.clock()) > 0:
            canvas.redraw_in(left)
        return left > 0

    def _page(self, canvas: Canvas, pages: Sequence[T]) -> tuple[T, str]:
        """The page whose time it is, and a note of that if there are several."""
        if len(pages) == 1:
            return pages[0], ""
        now = self.ui.session.clock()
        canvas.redraw_in(PAGE_SECONDS - now % PAGE_SECONDS)
        index = int(now / PAGE_SECONDS) % len(pages)
        return pages[index], self.words("wall.page", page=index + 1, pages=len(pages))

    def draw(self, canvas: Canvas) -> None:
        if self.model.finale:
            self._draw_finale(canvas, self.model.finale)
            return
        wall = self.model.wall or replies.Wall(())
        live = [each for each in wall.tables if self._is_live(canvas, each)]
        has_begun = bool(live or wall.evening or wall.moments)
        foot = self._draw_how_to_join(canvas, with_fingerprint=not has_begun)
        canvas = canvas.area(0, self._draw_invitation(canvas))
        canvas = canvas.area(0, 0, height=canvas.height - foot)
        if not has_begun:
            self._draw_before_play(canvas, wall)
            return
        shown = {each.table.name for each in live}
        resting = [each.table.name for each in wall.tables if each.table.name not in shown]
        canvas = canvas.area(0, 0, height=canvas.height - self._draw_news(canvas, wall, resting))
        canvas = canvas.area(0, self._draw_champion(canvas))
        side = self._side_width(canvas, wall, live)
        if live:
            self._draw_tables(canvas.area(0, 0, canvas.width - side), live)
            self._draw_stakes(canvas.area(canvas.width - side + 2, 0), wall, live)
        else:
            self._draw_stakes(canvas.area((canvas.width - side) // 2, 0, side), wall, wall.tables)

    def _draw_finale(self, canvas: Canvas, results: replies.Results) -> None:
        """Draw the party's podiums, one after the other."""
        pages, seconds = len(results.tournaments) + 1, self.ui.session.clock() - self.model.ended_at
        turns, shown_for = divmod(seconds, _PODIUM_SECONDS) if pages > 1 else (0, seconds)
        if pages > 1:
            canvas.redraw_in(_PODIUM_SECONDS - shown_for)
        since = self.ui.session.clock() - shown_for
        draw_results(self.ui, canvas, results, int(turns) % pages, since)

    def _is_live(self, canvas: Canvas, miniature: Miniature) -> bool:
        """Whether a table gets a tile: people are playing there, or were a moment ago."""
        table = miniature.table
        if miniature.round:
            return any(not (seat.bot or seat.offline) for seat in table.seats)
        return self._is_within(canvas, self._played_at.get(table.name, -math.inf), LINGER_SECONDS)

    def _draw_invitation(self, canvas: Canvas) -> int:
        """Invite people to enter an open tournament. Returns the rows used."""
        words, tournament = self.words, self.model.tournament
        if not tournament or tournament.state != "open":
            return 0
        call = words("wall.enter").upper()
        large = large_print(call, canvas.width - 2, canvas.height // 7, words.ascii) or (call,)
        state = (
            tournaments.tournament_state(words, tournament),
            tournaments.not_entered(words, tournament),
        )
        rows = [*large, " ".join(state).strip()]
        canvas.area(0, 0, height=len(rows)).cover("announcement").centre_rows(0, rows)
        return len(rows)

    def _draw_how_to_join(self, canvas: Canvas, with_fingerprint: bool) -> int:
        """Draw how to join, at the foot. Returns the rows used."""
        words, session, lines = self.words, self.ui.session, [""]
        parts = party.how_to_join(words, session)
        if with_fingerprint:
            parts.append(party.server_lines(words, session)[0])
        if self.model.standby:
            parts.append(party.standby(words, self.model.standby))
        for part in parts:
            if lines[-1] and width_of(f"{lines[-1]}   {part}") > canvas.width:
                lines.append("")
            lines[-1] = f"{lines[-1]}   {part}".strip()
        lines = lines[: max(1, canvas.height // 7)]
        canvas.centre_rows(canvas.height - len(lines), lines)
        return len(lines)

    def _draw_before_play(self, canvas: Canvas, wall: replies.Wall) -> None:
        """The command to type, in large print, over whoever has come so far."""
        address, height = str(self.ui.session.address_for_friends), max(3, canvas.height // 3)
        one_line, two_lines, bare = (
            large_lines(texts, canvas.width, height, self.words.ascii)
            for texts in ([f"maumau-client {address}"], ["maumau-client", address], [address])
        )
        rows = two_lines if len(two_lines) > 2 * len(one_line) + 1 else one_line or bare
        canvas.centre_rows(0, rows, "strong")
        below = canvas.area(0, len(rows) + 1)
        if wall.tables:
            self._draw_tables(below, wall.tables)
        else:
            draw_emblem(below.area(0, 0, height=below.height - 2), self.words)
            below.centre(below.height - 2, self.words("wall.empty"), "faint")

    def _draw_news(self, canvas: Canvas, wall: replies.Wall, resting: Sequence[str]) -> int:
        """The latest moments and the tables that have no tile. Returns the rows used."""
        rules = {miniature.table.name: miniature.table.rules for miniature in wall.tables}
        rows = max(1, min(4, canvas.height // 11))
        lines: list[Line] = []
        for moment in wall.moments[::-1][:rows]:
            words = self.words.at(rules[moment.table]) if moment.table in rules else self.words
            mark, style = ("›", "") if lines else ("►", "loud")
            lines.append(with_suits(f"{mark} {party.moment(words, moment)}", style))
        for y, line in enumerate(lines, canvas.height - rows - 1):
            canvas.spans(0, y, line)
        if resting:
            text = self.words("wall.resting", tables=party.some_names(self.words, resting))
            canvas.put(0, canvas.height - 1, text, "faint")
        return rows + 1

    def _draw_champion(self, canvas: Canvas) -> int:
        """Celebrate a new champion. Returns the rows used."""
        tournament, since = self.model.tournament, self.model.crowned_at
        crowned = tournament and tournament.champion and canvas.height >= 14
        if not (tournament and crowned and self._is_within(canvas, since, CHAMPION_SECONDS)):
            return 0
        rows = canvas.height // 2
        celebrate_champion(self.ui, canvas.area(0, 0, height=rows), tournament, since)
        return rows + 1

    def _draw_tables(self, canvas: Canvas, tables: Sequence[Miniature]) -> None:
        across, down = tile_grid(canvas, len(tables))
        if len(tables) > across * down:
            across, down = tile_grid(canvas.area(0, 1), len(tables))
        room = across * down
        page, note = self._page(canvas, [tables[n : n + room] for n in range(0, len(tables), room)])
        note_rows = 1 if note else 0
        height = (canvas.height - note_rows) // math.ceil(len(page) / across)
        for index, table in enumerate(page):
            y, x = divmod(index, across)
            width = (canvas.width + 1) // min(across, len(page) - y * across)
            self._draw_table(canvas.area(x * width, y * height, width - 1, height), table)
        canvas.centre(canvas.height - 1, note, "faint")

    def _draw_table(self, canvas: Canvas, miniature: Miniature) -> None:
        table = miniature.table
        state = party.table_state(self.words, table, self.model.tournament)
        if miniature.match_rounds or miniature.match_points:
            limits = miniature.match_rounds, miniature.match_points, table.rules.at_limit
            if canvas.width >= _ROOM_FOR_MATCH_LENGTH:
                state = f"{match_length(self.words, *limits)} · {state}"
        left = None
        if miniature.round and miniature.round.ms is not None and self.model.online:
            left = max(0, self._heard_at + miniature.round.ms / 1000 - self.ui.session.clock())
            canvas.redraw_in(left % 1 or 1)
        draw_tile(canvas, self.words, miniature, state, left)
        if table.state == "paused" and not self.model.party.paused:  # That has its own banner.
            draw_pause(canvas.area(1, 1, canvas.width - 2, canvas.height - 2), self.words)
        seen = self._moments.get(table.name)
        if seen and self._is_within(canvas, seen.at, _MOMENT_SECONDS[seen.moment.kind]):
            inside = canvas.area(1, 1, canvas.width - 2, canvas.height - 2)
            win = moment_as_win(self.words.at(table.rules), seen.moment)
            celebrate(self.ui, inside, win, seen.at)

    def _side_width(self, canvas: Canvas, wall: replies.Wall, tables: Sequence[Miniature]) -> int:
        """Return the width of the standings. They get all the room while no table needs it."""
        if not tables:
            return min(canvas.width, _WIDEST_STANDINGS)
        least = HEAT_WIDTH + 2
        has_stakes = wall.evening or self._tournament() or _only_match(tables)
        if not has_stakes or canvas.width < least + SMALLEST_TILE.width:
            return 0
        return min(56, max(least, canvas.width // 4)) if canvas.width >= 114 else least

    def _tournament(self) -> replies.Tournament | None:
        """Return the tournament while it is played, and while its champion is celebrated."""
        tournament, age = self.model.tournament, self.ui.session.clock() - self.model.crowned_at
        if tournament and tournament.champion:
            return tournament if age < CHAMPION_SECONDS else None
        return tournament if tournament and tournament.state == "running" else None

    def _draw_stakes(self, canvas: Canvas, wall: replies.Wall, tables: Sequence[Miniature]) -> None:
        """What is being played for: a tournament, the room's only match, or else the stars."""
        words, tournament, match = self.words, self._tournament(), _only_match(tables)
        if tournament and tournament.format != "league":
            self._draw_bracket(canvas, tournament)
            return
        if tournament:
            title, unit = words("column.standings"), words("column.score")
            goes_by, places = (
                words("results.goes_by.league"),
                tournaments.tournament_places(tournament),
            )
            staying = (s for s in tournament.standings if not s.withdrawn)
            placed = [(places.get(s.name), s.name, s.score) for s in staying]
        elif match:
            game = match.table.rules
            terms = Settings(game, match_rounds=match.match_rounds, match_points=match.match_points)
            figure = "wins" if game.rank_by == "wins" and not terms.eliminates else "points"
            title, unit = words("wall.match"), words.form(f"column.{figure}", game.score)
            length = match_length(words, terms.match_rounds, terms.match_points, game.at_limit)
            goes_by = f"{as_sentence(length)} {party.match_order(words, terms)}"
            seats = by_place(match.table.seats)
            placed = [(seat.place, seat.name, getattr(seat, figure)) for seat in seats]
        else:
            title, unit = self.model.party.title or words("scores.evening"), words("column.stars")
            goes_by = words("stars.rule")
            placed = [(s.place, s.name, s.stars) for s in wall.evening if not s.bot]
        rows = [Row(name, str(n), style="loud" if place == 1 else "") for place, name, n in placed]
        room = canvas.right(canvas.width, 0, unit, "faint") - 1
        canvas.put(0, 0, clip(title, room), "strong")
        body = canvas.area(0, canvas.paragraph(1, goes_by, "faint") + 1)
        # The leaders in large print, and as many of the others as fit below them.
        for count in range(min(_LEADERS, len(rows)), 0, -1):
            if count < len(rows) and placed[count - 1][0] == placed[count][0]:
                continue  # Equals get the same print.
            upper = body.area(0, 0, height=body.height - min(len(rows) - count, body.height // 4))
            if height := print_height(upper, words, rows[:count]):
                draw_large_rows(body, words, rows[:count], height)
                body = body.area(0, count * row_height(words, height))
                break
        else:
            count = 0
        ranked = [
            row._replace(name=f"{place or '':2} {name}")
            for row, (place, name, _) in zip(rows, placed, strict=True)
        ]
        draw_small_rows(body, words, ranked[count:])

    def _draw_bracket(self, canvas: Canvas, tournament: replies.Tournament) -> None:
        blocks = standings_blocks(self.words, tournament, canvas.width)
        if sum(map(len, blocks)) >= canvas.height:  # Pages are for the stage being played.
            blocks = standings_blocks(self.words, tournament, canvas.width, earlier=False)
        pages: list[list[Line]] = [[]]
        for block in blocks:
            if pages[-1] and len(pages[-1]) + len(block) > canvas.height - 1:
                pages.append([])
            pages[-1] += block
        page, note = self._page(canvas, pages)
        for y, line in enumerate(page):
            canvas.spans(0, y, line)
        canvas.centre(canvas.height - 1, note, "faint")
