import io
import re

import pytest
from prompt_toolkit.output.vt100 import Vt100_Output

from maumau_client.fullscreen.style import looks
from maumau_client.tui.canvas import Canvas
from maumau_client.tui.painter import Painter


@pytest.mark.parametrize("style", ["back", "face", "cloth faint", "cloth stack"])
def test_sixteen_colours_keep_things_apart(style):
    def shown(style):
        output = Vt100_Output(sink := io.StringIO(), lambda: None, "linux")
        canvas = Canvas(1, 1)
        canvas.put(0, 0, "x", style)
        Painter(output).paint(canvas, looks(False, False))
        return re.findall(r"\x1b\[0;(\d+);(\d+)", sink.getvalue())[-1]

    ink, paper = shown(style)
    assert paper != shown("dull")[1]
    assert ink not in ("37", "90"), "grey is lost on a colour"
