"""The tournament: entering it, and how it stands."""

from collections.abc import Callable
from functools import partial

from maumau_protocol import replies, requests
from maumau_protocol.views import Heat, Stage

from ..text import party
from ..text.words import Words
from ..tui.canvas import Canvas, Line
from ..tui.cells import fill, wrap
from ..tui.dialogs import Choice, Confirm
from ..tui.lists import ListView
from .base import Key, Screen, Ui
from .drawing.celebration import celebrate_champion
from .rule_forms import TournamentForm

HEAT_WIDTH = 25


def _heat(words: Words, tournament: replies.Tournament, stage: Stage, heat: Heat, me: str) -> Line:
    """One span for each row, all of one width."""
    title = fill(party.heat_title(words, heat, tournament.rounds), HEAT_WIDTH - 8)
    rows = [("faint", f"{title}{words('tournament.columns'):>7} ")]
    decided = heat.done and tournament.format != "league"
    for rank, standing in enumerate(heat.standings):
        through = decided and rank < stage.through and not standing.withdrawn
        out = standing.withdrawn or (decided and not through)
        mark = "✓" if through else "x" if standing.withdrawn else " "
        name = fill(f"{mark} {standing.name}", HEAT_WIDTH - 9)
        style = "good" if through else "faint" if out else ""
        if standing.name == me:
            style += " strong"
        rows.append((style, f"{name}{standing.points:5}{standing.wins:3} "))
    return rows


def _league(words: Words, tournament: replies.Tournament, width: int, me: str) -> list[Line]:
    """The standings. A narrow column has only the score."""
    keys = ("score", "wins", "points") if width >= 2 * HEAT_WIDTH else ("score",)
    name_width = min(28, width - 1 - 8 * len(keys))
    heads = "".join(f"{words(f'column.{key}'):>8}" for key in keys)
    lines = [[("strong", fill(words("column.standings"), name_width)), ("faint", heads)]]
    for rank, standing in enumerate(tournament.standings, 1):
        name = fill(f"{'x' if standing.withdrawn else rank:>3} {standing.name}", name_width)
        figures = "".join(f"{getattr(standing, key):8}" for key in keys)
        style = "faint" if standing.withdrawn else "strong" if standing.name == me else ""
        lines.append([(style, name + figures)])
    return lines


def standings_blocks(
    words: Words, tournament: replies.Tournament, width: int, me: str = "", earlier: bool = True
) -> list[list[Line]]:
    """A league's standings, then the stages from the newest. A block should stay on one page."""
    if not tournament.stages:
        return [[[("", line)]] for line in wrap(", ".join(tournament.entrants), width)]
    blocks, across = [], max(1, (width + 1) // (HEAT_WIDTH + 1))
    if tournament.format == "league":
        blocks = [[line] for line in [*_league(words, tournament, width, me), []]]
    for number, stage in reversed(list(enumerate(tournament.stages, 1))):
        title: list[Line] = [[("strong", party.stage_title(words, number, stage, tournament))]]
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


def ask_whether_to_wait(
    ui: Ui, question: str, wait: Callable[[], object], start: Callable[[], object]
) -> None:
    """For entrants who are still in a round."""
    ui.open(Choice(ui, question, [Key("w", wait, "wait"), Key("s", start, "start_now")]))


class TournamentScreen(Screen):
    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self._list = ListView()
        self._opened = ui.session.clock()

    def title(self) -> list[str]:
        return [self.words("title.tournament")]

    def keys(self) -> list[Key]:
        ui, model, tournament = self.ui, self.model, self.model.tournament
        state = tournament.state if tournament else None
        # Unlisted, N and Enter still work when a tournament or its opener has gone quiet.
        vacant = state not in ("open", "running")
        keys = [Key("n", lambda: ui.open(TournamentForm(ui)), "open", listed=vacant)]
        if tournament and state == "open" and (tournament.opener or model.is_organiser):
            mine = tournament.opener == model.name or model.is_organiser
            keys.append(Key("enter", partial(self._start, tournament), "start", listed=mine))
        if model.may_enter:
            keys.append(Key("e", partial(ui.send, requests.EnterTournament()), "enter"))
        elif model.in_tournament:
            keys.append(Key("x", self._withdraw, "withdraw"))
        return [*keys, *self._list.keys("scroll" if tournament else ""), *self.back_keys("u")]

    def _start(self, tournament: replies.Tournament) -> None:
        now, later = (partial(self.ui.send, requests.StartTournament(w)) for w in (False, True))
        if tournament.mid_round:
            ask_whether_to_wait(self.ui, party.mid_round(self.words, tournament), later, now)
        else:
            now()

    def _withdraw(self) -> None:
        withdraw = partial(self.ui.send, requests.Withdraw())
        if question := self.ui.session.reason_to_ask_withdrawing():
            self.ui.open(Confirm(self.ui, self.words(question), withdraw))
        else:
            withdraw()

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
        if tournament.champion and canvas.height >= 16:
            y = canvas.height // 3 + 1
            celebrate_champion(self.ui, canvas.area(0, 0, height=y), tournament, self._opened)
        else:
            y = canvas.paragraph(0, state, "loud")
        if tournament.mid_round:
            y = canvas.paragraph(y, party.mid_round(words, tournament), "strong")
        y = canvas.paragraph(y, party.tournament_plan(words, tournament))
        y = canvas.paragraph(y, party.tournament_ranking(words, tournament), "faint")
        body = canvas.area(0, y + 1)
        blocks = standings_blocks(words, tournament, body.width - 1, model.name)
        lines = [line for block in blocks for line in ([*block, []] if len(block) > 1 else block)]
        for row, index in self._list.scrolled(body, len(lines)):
            body.spans(0, row, lines[index])
