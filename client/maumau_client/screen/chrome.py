"""The frame around every screen, and the log."""

import re
from collections.abc import Reversible, Sequence

from ..model import Entry, Model
from ..phrases.log import tell
from ..words import Words
from .base import Key
from .canvas import Canvas, Span, width_of, wrap

_ASCII_CAPS = {"←→": "<- ->", "↑↓": "Up/Dn"}
_SUITS = {"♣": "suit-c", "♦": "suit-d", "♥": "suit-h", "♠": "suit-s"}


def with_suits(text: str, style: str = "") -> list[Span]:
    return [
        (f"{style} {_SUITS.get(part, '')}", part) for part in re.split("([♣♦♥♠])", text) if part
    ]


def draw_header(canvas: Canvas, words: Words, title: Sequence[str], model: Model | None) -> None:
    end = canvas.width
    if model and not model.online:
        end = canvas.right(end, 0, f" ○ {words('link.offline')} ", "alert banner") - 1
    elif model:
        status = words("link.online" if model.saving else "link.not_saving")
        shown = f"● {status}" if canvas.width >= 58 or not model.saving else "●"
        end = canvas.right(end, 0, shown, "good" if model.saving else "alert") - 2
        if model.legal:
            end = canvas.right(end, 0, f" {words('turn.yours')} ", "banner") - 1
    rest = "".join(f" · {part}" for part in title)
    canvas.area(0, 0, end).spans(0, 0, [("strong", "Mau-Mau"), ("", rest)])


def key_cap(words: Words, cap: str) -> str:
    """In ASCII, single arrows would look like the keys < and >."""
    return _ASCII_CAPS.get(cap, cap) if words.ascii else cap


def key_rows(words: Words, keys: Sequence[Key], width: int) -> list[list[tuple[Key, str, str]]]:
    """The listed keys with their caps and labels, in as many rows as they need."""
    rows: list[list[tuple[Key, str, str]]] = [[]]
    used = 0
    for key in keys:
        if key.label:
            cap, label = key_cap(words, key.cap or key.name.capitalize()), words(f"key.{key.label}")
            needed = width_of(f"{cap} {label}")
            if used and used + needed > width:
                rows.append([])
                used = 0
            rows[-1].append((key, cap, label))
            used += needed + 2
    return rows


def draw_keys(canvas: Canvas, rows: list[list[tuple[Key, str, str]]]) -> None:
    for y, row in enumerate(rows):
        needed = sum(width_of(f"{cap} {label}") + 3 for _, cap, label in row) - 3
        x, gap = 0, 3 if needed <= canvas.width else 2
        for key, cap, label in row:
            end = canvas.spans(x, y, [("key", cap), ("", f" {label}")])
            canvas.on_click(x, y, end - x, 1, key.action)
            x = end + gap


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
