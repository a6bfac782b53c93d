"""What a newcomer sees: the goal, tips beside the table, and a reminder to call."""

from functools import partial

from ..text.teaching import call_due
from ..tui.canvas import Canvas
from ..tui.cells import wrap
from ..tui.large_print import large_print
from .base import Ui
from .drawing.cards import draw_emblem, with_suits

_WIDEST = 64


def draw_tips(canvas: Canvas, ui: Ui) -> int:
    """As many as fit, in a box. Returns the rows used."""
    width = min(canvas.width, _WIDEST)
    lines: list[str] = []
    shown = []
    for lesson, text in ui.teacher.tips.items():
        more = [*lines, *[""] * bool(lines), *wrap(text, width - 4)]
        if len(more) + 2 <= canvas.height:
            lines = more
            shown.append(lesson)
    if not lines:
        return 0
    frame = canvas.area(0, 0, width, len(lines) + 2)
    inside = frame.box(ui.words("tip.title"), "loud")
    for y, line in enumerate(lines):
        inside.spans(0, y, with_suits(line))
    frame.right(width - 1, frame.height - 1, f" K {ui.words('key.no_tips')} ", "faint")
    canvas.asked.when_shown.append(partial(ui.teacher.shown, shown))
    return frame.height


def draw_goal(canvas: Canvas, ui: Ui, goal: str) -> None:
    """The whole screen before a first solo game."""
    width = min(canvas.width, _WIDEST)
    lines = [*wrap(goal, width), "", *wrap(ui.words("tip.more_to_come"), width)]
    top = max(0, min(canvas.height - len(lines) - 1, canvas.height * 2 // 3))
    draw_emblem(canvas.area(0, 0, height=top), ui.words)
    canvas.centre_rows(top, lines)
    canvas.asked.when_shown.append(partial(ui.teacher.shown, ["goal"]))


def draw_reminder(canvas: Canvas, prompt: Canvas, ui: Ui) -> None:
    """For a learner: the call across the top of the table, and in the prompt what to do."""
    model, words = ui.session.model, ui.words
    if not (model.learning and (due := call_due(model))) or ui.session.armed:
        return
    text, call = words(due), words.call(last=due == "remind.last")
    room = 3 if canvas.height >= 18 else 0
    large = large_print(f"{call.upper()}!", canvas.width - 2, room, words.ascii)
    banner = canvas.area(0, 0, height=len(large)).cover("announcement")
    banner.centre_rows(0, large)
    prompt.cover("announcement").centre(0, text)
