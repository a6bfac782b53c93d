import re

import pytest

from tests.support.programs import CLIENT


def test_resizing(serve, terminal, tmp_path):
    screen = terminal(*CLIENT, serve().address, "--name", "Ann", "--data", tmp_path)
    screen.expect("Who's in")
    screen.resize(12, 3)
    screen.expect("Window too")
    screen.resize(100, 30)
    screen.expect("^ ─{97}")


@pytest.mark.posix("C locale")
def test_the_mouse_and_a_terminal_without_unicode(serve, terminal, tmp_path):
    server = serve()
    client = [*CLIENT, server.address, "--name", "Ann", "--data", tmp_path]
    screen = terminal(*client, LC_ALL="C", NO_COLOR="1")
    screen.expect("Who's in")
    lines = screen.screen().splitlines()
    assert "".join(lines).isascii()
    assert not re.search(r"\x1b\[(\d+;)*[349][0-8]", screen.tmux("capture-pane", "-pe"))
    screen.press("-l", f"\x1b[<0;{lines[-2].index('add bot') + 1};{len(lines) - 1}M")
    screen.expect("Robo")
