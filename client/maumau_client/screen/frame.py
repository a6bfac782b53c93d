"""The frame around every screen: the header, and the keys at the foot."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model import Model
from ..words import Words
from .base import Key
from .widgets.canvas import Action, Canvas
from .widgets.text import width_of

# In ASCII, single arrows would look like the keys < and >.
_ASCII_CAPS = {"←→": "<- ->", "↑↓": "Up/Dn"}
_ALWAYS_LISTED = ("tab", "?", "q")


class Listed(NamedTuple):
    cap: str
    label: str
    action: Action

    @property
    def width(self) -> int:
        return width_of(f"{self.cap} {self.label}")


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
    return _ASCII_CAPS.get(cap, cap) if words.ascii else cap


def cap_of(words: Words, key: Key) -> str:
    return key_cap(words, key.cap or key.name.capitalize())


def key_rows(words: Words, keys: Sequence[Key], width: int, most: int) -> list[list[Listed]]:
    """The listed keys, in `most` rows at most. The menu has those that are left out."""
    shown = [key for key in keys if key.name and key.label and key.listed]
    while True:
        rows = _in_rows(words, shown, width)
        spare = [key for key in shown if key.name not in _ALWAYS_LISTED]
        if len(rows) <= most or not spare:
            return rows[:most]
        shown.remove(spare[-1])


def _in_rows(words: Words, keys: Sequence[Key], width: int) -> list[list[Listed]]:
    rows: list[list[Listed]] = []
    used = 0
    for key in keys:
        listed = Listed(cap_of(words, key), words(f"key.{key.label}"), key.action)
        if not rows or used + listed.width > width:
            rows.append([])
            used = 0
        rows[-1].append(listed)
        used += listed.width + 2
    return rows


def draw_keys(canvas: Canvas, rows: list[list[Listed]]) -> None:
    for y, row in enumerate(rows):
        x, gap = 0, 3 if sum(key.width + 3 for key in row) - 3 <= canvas.width else 2
        for key in row:
            end = canvas.spans(x, y, [("key", key.cap), ("", f" {key.label}")])
            canvas.on_click(x, y, key.width, 1, key.action)
            x = end + gap
