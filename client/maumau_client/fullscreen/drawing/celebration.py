"""A win in large print: a round on the cloth, a match and a tournament with a cup and confetti."""

import random
from typing import NamedTuple

from maumau_protocol import replies
from maumau_protocol.cards import Card

from ...text import tournaments
from ...text.words import Words
from ...tui.canvas import Canvas
from ...tui.cells import width_of
from ...tui.large_print import bitmaps, blocks, large_print
from ..base import Ui
from .cards import LARGE, NORMAL, draw_face, with_suits

CHAMPION_SECONDS = 120  # After that, the tables get their room back.
_CONFETTI_SECONDS = {"round": 2, "match": 5, "tournament": 10}
_FRAME_SECONDS = 0.12

_PRIZES = bitmaps(
    ["match", "tournament"],
    """
    ..#########.. ......#......
    ############# #....###....#
    #.#########.# ##...###...##
    #.#########.# ###.#####.###
    .###########. #############
    ...#######... #############
    .....###..... .##.##.##.##.
    ......#...... .###########.
    .....###..... .............
    ...#######... .###########.
    """,
)
_CELLS_PER_CONFETTI = {"round": 40, "match": 14, "tournament": 8}


class Win(NamedTuple):
    kind: str  # "round", "match", "tournament" or "penalty"
    headline: str
    large: tuple[str, ...]  # The first of these that fits is printed large.
    detail: str = ""
    card: Card | None = None


def champion_win(words: Words, tournament: replies.Tournament, me: str) -> Win:
    large = (", ".join(tournaments.champions(tournament)), words("large.champion"))
    return Win("tournament", tournaments.tournament_state(words, tournament, me), large)


def celebrate(ui: Ui, canvas: Canvas, win: Win, since: float) -> None:
    words = ui.words
    canvas = canvas.cover("cloth" if win.kind == "round" else win.kind)
    if win.kind in _CONFETTI_SECONDS:
        draw_confetti(ui, canvas, win.kind, since)
    margin = _draw_prize(canvas, words, win) if canvas.width >= 70 else 0
    inset = (canvas.height - 5) // 4
    middle = canvas.area(margin, inset, canvas.width - 2 * margin, canvas.height - 2 * inset)
    room = middle.width - 2, middle.height - 2
    rows = next(filter(None, (large_print(t.upper(), *room, words.ascii) for t in win.large)), ())
    top = (middle.height - len(rows) - 2) // 2
    middle.centre(top, f" {win.headline} ", "strong")
    for y, row in enumerate(rows, top + 1):
        middle.centre(y, f" {row} ", "loud")
    if win.detail:
        x = max(0, (canvas.width - width_of(win.detail)) // 2 - 1)
        canvas.spans(x, inset + top + len(rows) + 1, with_suits(f" {win.detail} "))


def celebrate_champion(
    ui: Ui, canvas: Canvas, tournament: replies.Tournament, since: float
) -> None:
    me = "" if ui.session.options.wall else ui.session.model.name
    celebrate(ui, canvas, champion_win(ui.words, tournament, me), since)


def draw_confetti(ui: Ui, canvas: Canvas, kind: str, since: float) -> None:
    """Draw confetti that falls for a while after `since`, and then lies still."""
    seconds, chance = ui.session.clock() - since, random.Random(kind)
    if ui.profile.preferences.motion and seconds < _CONFETTI_SECONDS[kind]:
        canvas.redraw_in(_FRAME_SECONDS)
    else:
        seconds = _CONFETTI_SECONDS[kind]
    for _ in range(canvas.width * canvas.height // _CELLS_PER_CONFETTI[kind]):
        x, y = chance.randrange(canvas.width), chance.random() * canvas.height
        fallen = int(y + seconds * chance.uniform(2, 6)) % canvas.height
        canvas.put(x, fallen, chance.choice("*+·'"), f"confetti-{chance.randrange(4)}")


def _draw_prize(canvas: Canvas, words: Words, win: Win) -> int:
    """Draw the winning card, a cup or a crown on both sides. Returns the width of each."""
    if win.card:
        size = LARGE if canvas.height >= LARGE.height + 2 else NORMAL
        for x in (2, canvas.width - 2 - size.width):
            draw_face(canvas.area(x, (canvas.height - size.height) // 2), words, win.card, size)
        return size.width + 3
    if win.kind not in _PRIZES:
        return 0
    scale = 2 if canvas.height >= 12 and canvas.width >= 150 else 1
    rows = blocks(_PRIZES[win.kind], scale, words.ascii)
    if len(rows) > canvas.height:
        return 0
    for x in (1, canvas.width - 1 - len(rows[0])):
        canvas.put_rows(x, (canvas.height - len(rows)) // 2, rows, "loud")
    return len(rows[0]) + 1
