"""The tournament: entering it, and how it stands."""

from maumau_protocol import replies
from maumau_protocol.views import Heat, Stage

from ..actions.table import offered
from ..text import tournaments
from ..text.words import Words
from ..tui.canvas import Canvas, Line
from ..tui.cells import fill, wrap
from ..tui.layer import Key
from ..tui.lists import Column, Item, Scroll, Table
from .base import Screen, Ui
from .drawing.celebration import celebrate_champion

HEAT_WIDTH = 27


def _heat(words: Words, tournament: replies.Tournament, stage: Stage, heat: Heat, me: str) -> Line:
    """Return a heat's standings as one span for each row, all of one width."""
    title = fill(tournaments.heat_title(words, heat, tournament.rounds), HEAT_WIDTH - 9)
    rows = [("faint", f"{title}{words('tournament.columns'):>8} ")]
    decided = heat.done and tournament.format != "league"
    for rank, standing in enumerate(heat.standings):
        through = decided and rank < stage.through and not standing.withdrawn
        out = standing.withdrawn or (decided and not through)
        mark = "√" if through else "x" if standing.withdrawn else " "
        name = fill(f"{mark} {standing.name}", HEAT_WIDTH - 9)
        style = "good" if through else "faint" if out else ""
        if standing.name == me:
            style += " strong"
        rows.append((style, f"{name}{standing.points:5}{standing.wins:3} "))
    return rows


def _league(words: Words, tournament: replies.Tournament, width: int, me: str) -> list[Line]:
    """The standings. A narrow column has only the score."""
    keys = "score", "stages", "wins", "points"
    columns = [Column(right=True), Column(words("column.standings"))]
    titles = {key: words.form(f"column.{key}", tournament.rules.score) for key in keys}
    columns += [Column(title, True, optional=key != "score") for key, title in titles.items()]
    places = tournaments.tournament_places(tournament)
    items = [
        Item(
            [
                "x" if s.withdrawn else str(places.get(s.name, "")),
                s.name,
                *(str(getattr(s, key)) for key in keys),
            ],
            style="faint" if s.withdrawn else "strong" if s.name == me else "",
        )
        for s in tournament.standings
    ]
    table = Table(items, width, columns)
    return [table.head(), *map(table.line, items)]


def standings_blocks(
    words: Words, tournament: replies.Tournament, width: int, me: str = "", earlier: bool = True
) -> list[list[Line]]:
    """A league's standings, then the stages from the newest. A block should stay on one page."""
    if not tournament.stages:
        return [[[("", line)]] for line in wrap(", ".join(tournament.entrants), width)]
    blocks, across = [], max(1, (width + 1) // (HEAT_WIDTH + 1))
    if tournament.format == "league":
        blocks = [[line] for line in [*_league(words, tournament, width, me), []]]
    elif tournament.places and earlier:
        blocks = [[[("", line)]] for line in wrap(tournaments.place_list(words, tournament), width)]
    for number, stage in reversed(list(enumerate(tournament.stages, 1))):
        title: list[Line] = [
            [("strong", tournaments.stage_title(words, number, stage, tournament))]
        ]
        heats = [_heat(words, tournament, stage, heat, me) for heat in stage.heats]
        for first in range(0, len(heats), across):
            row = heats[first : first + across]
            lines: list[Line] = [[] for _ in range(max(map(len, row)))]
            for heat in row:
                for y, line in enumerate(lines):
                    line += [heat[y] if y < len(heat) else ("", " " * HEAT_WIDTH), ("", " ")]
            blocks.append([*title, *lines])
            title = []
        if not earlier:
            break
    return blocks


class TournamentScreen(Screen):
    actions = ("enter", "open_tournament", "start_tournament", "withdraw")

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._scroll = Scroll()
        self._opened = ui.session.clock()

    def title(self) -> list[str]:
        return [self.words("title.tournament")]

    def keys(self) -> list[Key]:
        """Enter does the next thing: it opens a tournament, or starts the open one."""
        ui, tournament = self.ui, self.model.tournament
        vacant = self.model.tournament_state not in ("open", "running")
        next_step = offered(ui.session, ["open_tournament" if vacant else "start_tournament"])
        keys = [ui.key_for(action)._replace(name="enter") for action in next_step]
        keys = [key._replace(listed=key.listed or vacant) for key in keys]
        return keys + (self._scroll.keys(ui) if tournament else []) + self.back_keys("u")

    def draw(self, canvas: Canvas) -> None:
        words, model, tournament = self.words, self.model, self.model.tournament
        state = tournaments.tournament_state(words, tournament, model.name)
        if tournament is None:
            canvas.put(0, 0, state)
            return
        if model.in_tournament:
            state += f" {words('tournament.entered')}"
        if tournament.opener and tournament.opener != model.name:
            state += f" {words('tournament.opener', name=tournament.opener)}"
        if tournament.champion and canvas.height >= 16:
            y = canvas.height // 3 + 1
            celebrate_champion(self.ui, canvas.area(0, 0, height=y), tournament, self._opened)
        else:
            y = canvas.paragraph(0, state, "loud")
        if left_out := tournaments.not_entered(words, tournament):
            y = canvas.paragraph(y, left_out, "strong")
        if tournament.mid_round:
            y = canvas.paragraph(y, tournaments.mid_round(words, tournament), "strong")
        y = canvas.paragraph(y, tournaments.tournament_plan(words, tournament))
        y = canvas.paragraph(y, tournaments.tournament_ranking(words, tournament), "faint")
        for tie in tournaments.ties(words, tournament, model.name):
            y = canvas.paragraph(y, tie, "good")
        body = canvas.area(0, y + 1)
        blocks = standings_blocks(words, tournament, body.width - 1, model.name)
        lines = [line for block in blocks for line in ([*block, []] if len(block) > 1 else block)]
        self._scroll.draw(body, lines)
