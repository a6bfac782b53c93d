"""The full screen on the console classes that Windows 10 and 11 use."""

import os
import re

import pytest

from tests.support.programs import PYTHON, WINDOWS, wait_for
from tests.support.source import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(WINDOWS, reason="it needs a pseudo-terminal")]


@pytest.fixture
def on_windows(terminal, tmp_path):
    def on_windows(address, **environment):
        client = [PYTHON, "-m", "tests.support.windows_console", address, "--name", "Ann"]
        (tmp_path / "client.json").write_text('{"format": 1}')  # No tips.
        window = terminal(*client, "--data", tmp_path, PYTHONPATH=str(ROOT), **environment)
        window.expect("Who's in")
        return window

    return on_windows


def test_a_paste_the_mouse_a_resize_a_round_and_a_clean_exit(serve, on_windows):
    ann = on_windows(serve("--bots", 1, "--bot-delay", 0, "--turn-seconds", 0.05).address)
    assert ann.state("alternate_on") == "1" and not ann.echoes()

    ann.press("t")
    ann.expect("Esc")
    ann.tmux("set-buffer", "hi 🎉")
    ann.tmux("paste-buffer", "-p")
    ann.expect("hi 🎉")
    ann.press("Enter")
    ann.expect("Ann: hi 🎉")

    ann.resize(120, 30)
    ann.expect("─{117}")

    y, line = next(row for row in enumerate(ann.screen().split("\n"), 1) if "Enter deal" in row[1])
    x = line.index("Enter deal") + 1
    ann.press("-l", f"\x1b[<0;{x};{y}M\x1b[<0;{x};{y}m")
    ann.expect("wins? the round")  # The clock runs out on each of Ann's turns.

    ann.press("q")
    ann.expect("Y yes")
    ann.press("y")
    ann.expect("exit code 0")
    assert (ann.state("alternate_on"), ann.state("mouse_any_flag")) == ("0", "0") and ann.echoes()


def test_keys_work_during_a_redial_while_look_ups_hang(serve, on_windows, tmp_path):
    server, hanging = serve("--bots", 1, "--bot-delay", 60), tmp_path / "hanging"
    ann = on_windows(f"localhost:{server.port}", SLOW_LOOKUPS=str(hanging))
    ann.press("Enter")
    ann.expect("round 1")
    hanging.touch()
    server.kill()
    usual_pool = min(32, os.cpu_count() + 4)
    wait_for(lambda: len(set(hanging.read_text().split())) > usual_pool, ann.screen)
    for key, shown in [("Tab", "Menu"), ("Escape", "Tab menu")] * 4:
        ann.press(key)
        ann.expect(shown)
    serve("--bots", 1, "--bot-delay", 60, port=server.port)
    wait_for(lambda: hanging.unlink(missing_ok=True) or re.search("● connected", ann.screen()))
    assert "round 1" in ann.screen()
