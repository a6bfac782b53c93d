import pytest

from maumau_client.tui.canvas import Canvas
from maumau_client.tui.cells import clip, width_of, wrap


@pytest.mark.parametrize(
    "text", ["", "Ann", "小龙小龙", "e\u0301e\u0301e\u0301", "a 小 verylongword"]
)
@pytest.mark.parametrize("width", range(-2, 9))
def test_text_keeps_within_any_width(text, width):
    assert width_of(clip(text, width)) <= max(0, width)
    assert all(width_of(line) <= max(3, width) for line in wrap(text, width))
    assert "".join(wrap(text, width)).replace(" ", "") == text.replace(" ", "")


def test_half_a_wide_character_is_blanked():
    canvas = Canvas(5, 1)
    canvas.put(0, 0, "小龙")
    canvas.put(1, 0, "ab")
    assert list(canvas.rows()) == [[("", " ab  ")]]


@pytest.mark.parametrize(("width", "shown"), [(2, "7…"), (3, "7♥…"), (4, "7♥ …"), (5, "7♥ 8♥")])
def test_a_cut_always_shows(width, shown):
    canvas = Canvas(width, 1)
    canvas.spans(0, 0, [("", "7♥"), ("", " "), ("", "8♥"), ("", " ")])
    assert list(canvas.rows()) == [[("", shown)]]
