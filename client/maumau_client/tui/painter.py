"""Puts a canvas on the terminal.

Terminals disagree on the width of emoji, flags and many scripts. prompt_toolkit's own renderer
trusts its guess, and so damages the text around them. This one writes whole rows, never lets a
row wrap, and says where the cursor is to be after every piece of text that it cannot be sure of.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from prompt_toolkit.output import ColorDepth, Output
from prompt_toolkit.styles import Attrs

from .canvas import Canvas, Line
from .cells import width_of

# Latin, Greek and Cyrillic letters, and the signs that the screens are drawn with.
_CERTAIN = " -~¡-¬®-ɏΑ-ωЀ-џ‐-‧‹›←-↓⌂─-◼☺☼♠-♪√∞≈"
# With the character before, since an accent or a selector changes that one.
_UNCERTAIN = re.compile(f"([{_CERTAIN}]?[^{_CERTAIN}]+)")


class Looks(NamedTuple):
    ascii: bool
    attributes: Callable[[str, bool], Attrs]  # Of a style, and whether there are only 16 colours.


class Painter:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._shown = Canvas(0, 0)
        self._looks: Looks | None = None

    @contextmanager
    def whole_window(self) -> Iterator[None]:
        """Takes the window over, and gives it back as it was."""
        output = self._output
        output.enter_alternate_screen()
        output.enable_bracketed_paste()
        output.reset_cursor_key_mode()
        output.enable_mouse_support()
        output.disable_autowrap()
        output.hide_cursor()
        try:
            yield
        finally:
            output.reset_attributes()
            output.show_cursor()
            output.enable_autowrap()
            output.disable_mouse_support()
            output.disable_bracketed_paste()
            output.quit_alternate_screen()
            output.flush()

    def forget(self) -> None:
        """The next painting starts from an empty window."""
        self._shown = Canvas(0, 0)

    def paint(self, canvas: Canvas, looks: Looks) -> None:
        """Only the rows that have changed."""
        output, shown = self._output, self._shown
        if (shown.width, shown.height, self._looks) != (canvas.width, canvas.height, looks):
            output.reset_attributes()
            output.erase_screen()
            shown = Canvas(canvas.width, canvas.height)
        self._shown, self._looks = canvas, looks
        if changed := [y for y in range(canvas.height) if not canvas.same_row(shown, y)]:
            output.cursor_goto(0, 0)  # Only here do all outputs agree on the numbering.
            for above, y in zip([0, *changed], changed, strict=False):
                output.cursor_down(y - above)
                self._paint_row(canvas.row(y, looks.ascii), looks)
        output.flush()

    def _paint_row(self, row: Line, looks: Looks) -> None:
        output, x, depth = self._output, 0, self._output.get_default_color_depth()
        sixteen = depth == ColorDepth.DEPTH_4_BIT
        style, text = row[-1]
        blank_end = not style and text.endswith(" ")
        if blank_end:
            row[-1] = style, text.rstrip(" ")
        self._go_to_column(0)
        for style, text in row:
            output.set_attributes(looks.attributes(style, sixteen), depth)
            for index, piece in enumerate(_UNCERTAIN.split(text)):
                width = width_of(piece)
                if index % 2:
                    # It may come out narrower than its room, so that is cleared first.
                    output.write(" " * width)
                    self._go_to_column(x)
                    output.write(piece)
                    self._go_to_column(x + width)
                else:
                    output.write(piece)
                x += width
        if blank_end:
            output.erase_end_of_line()

    def _go_to_column(self, x: int) -> None:
        self._output.write("\r")
        self._output.cursor_forward(x)
