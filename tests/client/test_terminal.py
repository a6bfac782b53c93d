"""The real client on a real terminal, whose idea of widths is not ours."""

import os
import subprocess

import pytest

from tests.support.programs import CLIENT, ENVIRONMENT, PATIENCE

UNCERTAIN = ["🇨🇿", "सीता", "👩\u200d💻", "❤\ufe0f", "👍🏽", "🫨", "1\ufe0f\u20e3", "می\u200cخواهم"]


def test_text_of_uncertain_width_damages_nothing_around_it(serve, terminal, tmp_path):
    screen = terminal(*CLIENT, serve().address, "--name", "Ann", "--data", tmp_path, size=(80, 10))
    screen.expect("Who's in")
    for number, word in enumerate(UNCERTAIN):
        screen.press("t")
        screen.expect("Say:")
        screen.press("-l", f"{word} wins {number}")
        screen.expect(f"Say: .* wins {number} *$")
        screen.press("C-u")
        screen.press("-l", f"Cleo wins {number}")
        screen.expect(f"^ Say: Cleo wins {number} *$")
        screen.press("C-u", "Escape")
        screen.expect("add bot")
    painted = screen.expect("(?s).*add bot.*Tab menu")[0]  # The last row, so the painting is whole.
    screen.press("C-l", "t")
    screen.expect("Say:")
    screen.press("Escape")
    assert screen.expect("(?s).*add bot.*Tab menu")[0].split() == painted.split()


def test_a_closed_window_ends_the_client_without_a_word(serve, tmp_path):
    pty = pytest.importorskip("pty", reason="Windows ends a program whose window is closed")
    ours, theirs = pty.openpty()
    client = subprocess.Popen(
        [*CLIENT, serve().address, "--name", "Ann", "--data", tmp_path],
        stdin=theirs,
        stdout=theirs,
        stderr=subprocess.PIPE,
        env=ENVIRONMENT | {"TERM": "xterm"},
    )
    os.close(theirs)
    seen = b""
    while b"Who's" not in seen:
        seen += os.read(ours, 4096)
    os.close(ours)
    assert (client.communicate(timeout=PATIENCE)[1], client.returncode) == (b"", 0)
