"""The public part of a round: the players, the piles and the log. Replays use it too."""

from collections.abc import Mapping, Reversible
from typing import NamedTuple

from maumau_protocol.views import RoundView, SeatView

from ...model import Entry, name_at
from ...phrases.turn import absence
from ...words import Words
from .canvas import Canvas, Span
from .cards import Size, chip, draw_back, draw_face, with_suits
from .log import draw_log
from .text import clip, width_of


class Scene(NamedTuple):
    round: RoundView
    players: tuple[str, ...]
    seats: Mapping[str, SeatView]
    log: Reversible[Entry]
    me: str


def _label(words: Words, scene: Scene, seat: int) -> list[Span]:
    round, name = scene.round, name_at(scene.players, seat)
    shown = words("you") if name == scene.me else clip(name, 14)
    if (view := scene.seats.get(name)) and view.bot:
        shown += f" ({words('seat.bot')})"
    text = f"{shown} {round.counts[seat]}"
    spans = [("banner", f"▶ {text} ")] if seat == round.turn else [("", text)]
    if view and (view.offline or view.stand_in):
        spans.append(("alert", f" ({absence(words, view)})"))
    if seat in round.called:
        spans.append(("loud", " MAU-MAU!"))
    if seat in round.catchable and name != scene.me:  # No nagging.
        spans.append(("alert", f" {words('seat.no_call')}"))
    return spans


def _flow(labels: list[list[Span]], arrow: str, width: int) -> list[list[list[Span]]]:
    rows: list[list[list[Span]]] = [[]]
    used = 0
    for label in labels:
        needed = sum(width_of(text) for _, text in label) + len(arrow)
        if used and used + needed - 1 > width:
            rows.append([])
            used = 0
        rows[-1].append([*label, ("faint", arrow)])
        used += needed
    return rows


def _draw_rows(canvas: Canvas, rows: list[list[list[Span]]]) -> None:
    for y, row in enumerate(rows):
        canvas.spans(0, y, [span for label in row for span in label])


def draw_players(canvas: Canvas, words: Words, scene: Scene) -> int:
    """Everyone keeps their position while all fit. Returns the rows used."""
    round = scene.round
    seats = [seat for seat, count in enumerate(round.counts) if count or seat == round.turn]
    mine = scene.players.index(scene.me) if scene.me in scene.players else 0
    if len(seats) <= canvas.height * canvas.width // 6:
        seats.sort(key=lambda seat: (seat - mine) % len(round.counts))
        labels = [_label(words, scene, seat) for seat in seats]
        rows = _flow(labels, " ← " if round.reversed else " → ", canvas.width)
        if len(rows) <= canvas.height:
            _draw_rows(canvas, rows)
            return len(rows)
    _draw_crowd(canvas, words, scene, seats, mine)
    return canvas.height


def _draw_crowd(canvas: Canvas, words: Words, scene: Scene, seats: list[int], mine: int) -> None:
    """Too many to show: who comes next, then who is closest to winning."""
    round, step = scene.round, -1 if scene.round.reversed else 1
    seats = sorted(seats, key=lambda seat: step * (seat - round.turn) % len(round.counts))
    height, more = max(1, canvas.height - 1), width_of(words("more", count=len(seats))) + 1
    labels = [_label(words, scene, seat) for seat in seats[: height * canvas.width // 6]]
    rows = _flow(labels, " → ", canvas.width - more)[:height]
    _draw_rows(canvas, rows)
    canvas.right(canvas.width, height - 1, words("more", count=len(seats) - sum(map(len, rows))))
    end = canvas.width
    if scene.me in scene.players and mine in seats[1:]:
        end = canvas.right(end, height, words("turns_away", count=seats.index(mine)), "strong") - 2
    closest = sorted(seats, key=lambda seat: round.counts[seat])[:6]
    line: list[Span] = [("faint", words("closest"))]
    labels = [line, *(_label(words, scene, seat) for seat in closest)]
    _draw_rows(canvas.area(0, height, end), _flow(labels, "  ", end)[:1])


def _demands(words: Words, round: RoundView) -> list[Span]:
    lines = [("", words("pile.wished")), ("strong", words.suit(round.wish))] if round.wish else []
    return lines + [("alert", words("pile.owed", count=round.owed))] * bool(round.owed)


def draw_piles(canvas: Canvas, words: Words, round: RoundView, size: Size) -> Canvas:
    """Returns the draw pile's area."""
    y = max(0, (canvas.height - size.height) // 2)
    pile = canvas.area(2, y, *size)
    draw_back(pile, round.pile)
    draw_face(canvas.area(size.width + 4, y, *size), words, round.top)
    for row, (style, text) in enumerate(_demands(words, round), y + size.height // 2 - 1):
        canvas.spans(2 * size.width + 6, row, with_suits(text, style))
    return pile


def draw_small_piles(canvas: Canvas, words: Words, round: RoundView) -> None:
    style, top = chip(words, round.top)
    x = canvas.spans(0, 0, [("faint", f"[░{round.pile}] "), (f"{style} strong", f"[{top}]")])
    for style, text in _demands(words, round):
        x = canvas.spans(x + 1, 0, with_suits(text, style))


def draw_round(canvas: Canvas, words: Words, scene: Scene, size: Size | None) -> Canvas | None:
    """With no `size`, cards are words. Returns the draw pile's area, if one is drawn."""
    if size is None:
        y = draw_players(canvas.area(0, 0, height=max(1, min(3, canvas.height - 3))), words, scene)
        draw_small_piles(canvas.area(0, y), words, scene.round)
        draw_log(canvas.area(0, y + 1), words, scene.log, scene.me)
        return None
    room = max(1, min(canvas.height - size.height - 1, canvas.height // 3))
    y = draw_players(canvas.area(0, 0, height=room), words, scene)
    middle = canvas.area(0, y + (canvas.height - y > size.height))
    split = max(2 * size.width + 20, middle.width * 2 // 5)
    for row in range(middle.height):
        middle.put(split, row, "│", "faint")
    draw_log(middle.area(split + 2, 0), words, scene.log, scene.me)
    return draw_piles(middle.area(0, 0, split), words, scene.round, size)
