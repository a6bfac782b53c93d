"""The log of moves and chat."""

from collections.abc import Reversible

from ...model import Entry
from ...phrases.log import tell
from ...words import Words
from .canvas import Canvas
from .cards import with_suits
from .text import wrap


def draw_log(canvas: Canvas, words: Words, log: Reversible[Entry], me: str) -> None:
    """The newest lines that fit."""
    lines: list[tuple[str, str]] = []
    for entry in reversed(log):
        if len(lines) >= canvas.height:
            break
        if told := tell(words, entry, me):
            lines += [(line, told.tone) for line in reversed(wrap(told.text, canvas.width, "  "))]
    for y, (line, tone) in enumerate(reversed(lines[: canvas.height])):
        canvas.spans(0, y, with_suits(line, tone))
