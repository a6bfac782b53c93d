"""The tournament: entering it, and how it stands."""

from functools import partial

from maumau_protocol import replies, requests
from maumau_protocol.views import Heat, Stage

from ...phrases import party
from ...words import Words
from ..base import Key, Screen, Ui
from ..widgets.canvas import Canvas, Line
from ..widgets.list_view import ListView
from ..widgets.text import fill, wrap
from .rule_forms import TournamentForm

HEAT_WIDTH = 25


def _heat(words: Words, stage: Stage, heat: Heat, rounds: int, me: str) -> Line:
    """One span for each row, all of one width."""
    title = fill(party.heat_title(words, heat, rounds), HEAT_WIDTH - 8)
    rows = [("faint", f"{title}{words('tournament.columns'):>7} ")]
    for rank, standing in enumerate(heat.standings):
        through = heat.done and rank < stage.through and not standing.withdrawn
        out = standing.withdrawn or (heat.done and not through)
        mark = "✓" if through else "x" if standing.withdrawn else " "
        name = fill(f"{mark} {standing.name}", HEAT_WIDTH - 9)
        style = "good" if through else "faint" if out else ""
        if standing.name == me:
            style += " strong"
        rows.append((style, f"{name}{standing.points:5}{standing.wins:3} "))
    return rows


def bracket_blocks(
    words: Words, tournament: replies.Tournament, width: int, me: str = "", earlier: bool = True
) -> list[list[Line]]:
    """The newest stage first. A block is a row of tables, which should stay on one page."""
    if not tournament.stages:
        return [[[("", line)]] for line in wrap(", ".join(tournament.entrants), width)]
    blocks, across = [], max(1, (width + 1) // (HEAT_WIDTH + 1))
    for number, stage in reversed(list(enumerate(tournament.stages, 1))):
        title: list[Line] = [[("strong", party.stage_title(words, number, stage))]]
        heats = [_heat(words, stage, heat, tournament.rounds, me) for heat in stage.heats]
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
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._list = ListView()

    def title(self) -> list[str]:
        return [self.words("title.tournament")]

    def keys(self) -> list[Key]:
        ui, model, tournament = self.ui, self.model, self.model.tournament
        state = tournament.state if tournament else None
        # Unlisted, N and Enter still work when a tournament or its opener has gone quiet.
        vacant = state not in ("open", "running")
        keys = [Key("n", lambda: ui.open(TournamentForm(ui)), "open", listed=vacant)]
        if tournament and state == "open":
            start = partial(ui.send, requests.StartTournament())
            if tournament.opener:
                keys.append(Key("enter", start, "start" if tournament.opener == model.name else ""))
            if model.in_tournament:
                keys.append(Key("x", partial(ui.send, requests.Withdraw()), "withdraw"))
            else:
                keys.append(Key("e", partial(ui.send, requests.EnterTournament()), "enter"))
        return [*keys, *self._list.keys("scroll" if tournament else ""), *self.back_keys("u")]

    def draw(self, canvas: Canvas) -> None:
        words, model, tournament = self.words, self.model, self.model.tournament
        state = party.tournament_state(words, tournament, model.name)
        if tournament is None:
            canvas.put(0, 0, state)
            return
        if model.in_tournament:
            state += f" {words('tournament.entered')}"
        if tournament.opener and tournament.opener != model.name:
            state += f" {words('tournament.opener', name=tournament.opener)}"
        y = canvas.paragraph(0, state, "loud")
        y = canvas.paragraph(y, party.tournament_plan(words, tournament))
        y = canvas.paragraph(y, words("tournament.ranking"), "faint")
        body = canvas.area(0, y + 1)
        blocks = bracket_blocks(words, tournament, body.width - 1, model.name)
        lines = [line for block in blocks for line in ([*block, []] if len(block) > 1 else block)]
        for row, index in self._list.scrolled(body, len(lines)):
            body.spans(0, row, lines[index])
