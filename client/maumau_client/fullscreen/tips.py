"""What a newcomer sees: the goal, tips beside the table, and a reminder to call."""

from functools import partial

from ..text import rules
from ..text.teaching import call_due
from ..tui.canvas import Canvas
from ..tui.cells import wrap
from ..tui.large_print import large_print
from .base import Ui
from .drawing.cards import draw_emblem

_WIDEST = 64
_LOG_ROWS_KEPT = 3


def draw_tip(canvas: Canvas, ui: Ui) -> int:
    """Above the log: a learner's reminder to call, or else the first tip. Returns the rows used."""
    words, model = ui.words, ui.session.model
    room = canvas.area(0, 0, _WIDEST, canvas.height - _LOG_ROWS_KEPT)
    if due := reminder(ui):
        call = f"{words.call(last=due == 'remind.last').upper()}!"
        rows = [*large_print(call, room.width - 2, 3, words.ascii)] or ["", call, ""]
        rows += wrap(words("remind.cost", cards=words.cards(model.rules.call_penalty)), room.width)
        room.area(0, 0, height=len(rows)).cover("announcement").centre_rows(0, rows)
        return min(len(rows), room.height)
    for lesson, text in ui.teacher.tips.items():
        if len(lines := wrap(words("plain.tip", text=text), room.width - 1)) <= room.height:
            block = room.area(0, 0, height=len(lines)).cover("tip")
            block.put_rows(1, 0, lines)
            canvas.asked.when_shown.append(partial(ui.teacher.shown, [lesson]))
            return len(lines)
    return 0


def draw_introduction(canvas: Canvas, text: str) -> int:
    """Draw a new game's introduction across the top. Returns the rows used."""
    lines = wrap(text, canvas.width - 2)
    canvas.area(0, 0, height=len(lines)).cover("tip").put_rows(1, 0, lines)
    return len(lines)


def draw_goal(canvas: Canvas, ui: Ui, goal: str) -> None:
    """The whole screen before a first solo game."""
    width = min(canvas.width, _WIDEST)
    texts = goal, rules.about(ui.words, ui.session.model.rules), ui.words("tip.more_to_come")
    lines = [line for text in texts for line in ("", *wrap(text, width))][1:]
    top = max(0, min(canvas.height - len(lines) - 1, canvas.height * 2 // 3))
    draw_emblem(canvas.area(0, 0, height=top), ui.words)
    canvas.centre_rows(top, lines)
    canvas.asked.when_shown.append(partial(ui.teacher.shown, ["goal"]))


def reminder(ui: Ui) -> str | None:
    """For a learner with a call to make: the key of the text that says what to do."""
    session = ui.session
    return (
        call_due(session.model) if session.model.learning and not session.call_with_card else None
    )
