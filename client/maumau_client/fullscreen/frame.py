"""The frame around every screen: the header, a banner, and the keys at the foot."""

from collections.abc import Sequence

from maumau_protocol import replies

from ..state.session import Session
from ..text import turn
from ..text.log import describe
from ..text.words import Words
from ..tui.canvas import Canvas, Line, span_width
from ..tui.cells import flow, wrap
from ..tui.large_print import large_lines
from ..tui.layer import Key
from .base import Ui

Listed = tuple[Key, Line]  # A key, and how the foot shows it.

# In ASCII, single arrows would look like the keys < and >.
_ASCII_CAPS = {"←→": "<- ->", "↑↓": "Up/Dn"}
_ANNOUNCEMENT_SECONDS = 45
# Where room is short, the least needed keys leave the foot first, from the right.
_FOOTER_PRIORITY = {
    "left": 1,
    "q": 2,
    "escape": 3,
    "?": 3,
    "m": 4,
    "y": 5,
    "d": 5,
    "enter": 6,
    "tab": 7,
}


def draw_header(
    canvas: Canvas, words: Words, title: Sequence[str], session: Session | None
) -> None:
    end = _draw_status(canvas, words, session) if session else canvas.width
    rest = "".join(f" · {part}" for part in title)
    canvas.area(0, 0, end).spans(0, 0, [("strong", "Mau-Mau"), ("", rest)])


def _draw_status(canvas: Canvas, words: Words, session: Session) -> int:
    """Draw the right end of the header, and return the room that is left for the title."""
    model = session.model
    if not model.online and model.finale:
        return canvas.width
    if not model.online:
        return canvas.right(canvas.width, 0, f" ○ {words('link.offline')} ", "alert banner") - 1
    if not model.saving:
        text, style = f"● {words('link.not_saving')}", "alert"
    elif session.options.solo:
        text, style = "", ""
    else:
        text, style = f"● {words('link.online')}" if canvas.width >= 58 else "●", "good"
    end = canvas.right(canvas.width, 0, text, style) - 2
    if model.choices:
        end = canvas.right(end, 0, f" {words('turn.yours')} ", "banner") - 1
    if model.unread and canvas.height < 12:  # The log has little room to show them.
        end = canvas.right(end, 0, f"↑{len(model.unread)}", "chat") - 1
    return end


def draw_banner(canvas: Canvas, ui: Ui) -> int:
    """What concerns everyone: a stopped server, a pause, an announcement. Returns the rows used."""
    words, session, model = ui.words, ui.session, ui.session.model
    texts = [reason] if (reason := turn.why_stopped(words, model)) else []
    large = (model.party.reason or words("state.paused")) if model.party.paused else ""
    if (entry := model.announcement) and isinstance(entry.what, replies.Announcement):
        left = entry.at + _ANNOUNCEMENT_SECONDS - session.clock()
        if left > 0 and (told := describe(words, entry, model.name)):
            canvas.redraw_in(left)
            texts.append(told.text)
            large = entry.what.text
    lines = [line for text in texts for line in wrap(text, canvas.width - 2)]
    if texts and session.options.wall:
        parts = wrap(large.upper(), canvas.width // 5)
        height = min(9 * len(parts), canvas.height - len(lines) - 2)
        lines = ["", *large_lines(parts, canvas.width, height, words.ascii), *lines, ""]
    lines = lines[: canvas.height]
    for y, line in enumerate(lines):
        canvas.put(0, y, " " * canvas.width, "announcement")
        canvas.centre(y, line, "announcement")
    return len(lines)


def cap_of(words: Words, key: Key) -> str:
    cap = key.cap or key.name.capitalize()
    return _ASCII_CAPS.get(cap, cap) if words.ascii else cap


def _listed(words: Words, key: Key) -> Line:
    return [("key", cap_of(words, key)), ("", f" {words(f'key.{key.label}')}")]


def key_rows(words: Words, keys: Sequence[Key], width: int, most: int) -> list[list[Listed]]:
    """The listed keys, in `most` rows at most. The menu has those that are left out."""
    shown = [(key, _listed(words, key)) for key in keys if key.name and key.label and key.listed]
    while len(rows := flow(shown, width + 2, lambda each: span_width(each[1]) + 2)) > most:
        shown.remove(min(reversed(shown), key=lambda each: _FOOTER_PRIORITY.get(each[0].name, 0)))
    return rows


def draw_keys(canvas: Canvas, rows: list[list[Listed]]) -> None:
    for y, row in enumerate(rows):
        x, gap = 0, 3 if sum(span_width(line) + 3 for _, line in row) - 3 <= canvas.width else 2
        for key, line in row:
            canvas.on_click(x, y, span_width(line), 1, key.action)
            x = canvas.spans(x, y, line) + gap
