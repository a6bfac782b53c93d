"""Names with a figure each, in large print where there is room, to be read from across the room."""

from collections.abc import Sequence
from typing import NamedTuple

from ...text.words import Words
from ...tui.canvas import Canvas, Span
from ...tui.cells import clip, width_of
from ...tui.large_print import large_print

_PRINT_HEIGHTS = (8, 5, 3)
_LEAST_LETTERS = 5  # A longer name may be cut short, rather than make all of them small.
_WIDEST_LIST = 44


class Row(NamedTuple):
    name: str
    figure: str = ""
    note: str = ""
    style: str = ""
    badge: Span | None = None  # The player's colour and mark.


def _large(words: Words, text: str, height: int) -> tuple[str, ...]:
    return large_print(text.upper(), 1000, height, words.ascii)


def _width(picture: Sequence[str]) -> int:
    return len(picture[0]) if picture else 0


def row_height(words: Words, height: int) -> int:
    """Return a row's height with its gap. The smallest print has half a row's gap built in."""
    return 3 if height == 3 and not words.ascii else height + 1


def print_height(canvas: Canvas, words: Words, rows: Sequence[Row]) -> int:
    """Return the height of the largest print in which all rows fit, or 0."""
    figure = max((row.figure for row in rows), key=len, default="")
    for height in _PRINT_HEIGHTS:
        letters = min(max((len(row.name) for row in rows), default=0), _LEAST_LETTERS + height - 3)
        sample = _large(words, f"{'N' * letters} {figure}", height)
        tall = len(rows) * row_height(words, height) - 1
        if len(sample) == height and _width(sample) + 3 <= canvas.width and tall < canvas.height:
            return height
    return 0


def draw_large_rows(canvas: Canvas, words: Words, rows: Sequence[Row], height: int) -> None:
    for index, row in enumerate(rows):
        line = canvas.area(0, index * row_height(words, height), height=height)
        if row.badge:
            for y in range(height - 1):
                line.put(0, y, row.badge[1] if y == (height - 1) // 2 else " ", row.badge[0])
            line = line.area(2, 0)
        figure = _large(words, row.figure, height)
        room = line.width - _width(figure) - height
        shorter = (f"{row.name[:letters]}." for letters in range(len(row.name) - 1, 0, -1))
        names = (_large(words, name, height) for name in (row.name, *shorter))
        name = next((picture for picture in names if _width(picture) <= room), ())
        for y in range(height):
            line.put(0, y, name[y] if name else "", row.style)
            line.right(line.width, y, figure[y] if figure else "", row.style)
        if not name:  # Its letters have no large form.
            line.put(0, height // 2, clip(row.name, room), f"{row.style} strong")
        if free := max(0, room - max(_width(name), width_of(row.name))):
            line.right(room + 1, height // 2, clip(row.note, free), "strong")


def draw_small_rows(canvas: Canvas, words: Words, rows: Sequence[Row]) -> None:
    shown = rows if len(rows) <= canvas.height else rows[: max(0, canvas.height - 1)]
    for y, row in enumerate(shown):
        end = canvas.right(canvas.width, y, f"{clip(row.note, canvas.width - 13)} {row.figure:>2}")
        x = canvas.spans(0, y, [row.badge, ("", " ")] if row.badge else [])
        canvas.put(x, y, clip(row.name, end - x - 1), row.style)
    if more := len(rows) - len(shown):
        canvas.put(0, len(shown), words("more", count=more), "faint")


def draw_board(canvas: Canvas, words: Words, rows: Sequence[Row]) -> None:
    """Draw the rows in the middle, all in one size."""
    if height := print_height(canvas, words, rows):
        top = (canvas.height - len(rows) * row_height(words, height) + 1) // 2
        draw_large_rows(canvas.area(0, top), words, rows, height)
    else:
        top = (canvas.height - len(rows)) // 2
        draw_small_rows(canvas.area(0, top, _WIDEST_LIST), words, rows)
