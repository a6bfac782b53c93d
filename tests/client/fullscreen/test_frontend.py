import os
import shlex

import pytest

from tests.support.looks import is_restored
from tests.support.programs import CLIENT, wait_for


def test_the_wall_shows_a_table_also_after_a_restart(serve, start, terminal, tmp_path):
    server = serve()
    screen = terminal(*CLIENT, server.address, "--wall", "--data", tmp_path)
    for table in ("Attic", "Cellar"):
        start(*CLIENT, server.address, "--autoplay", "--table", table, "--data", tmp_path)
        screen.expect(f"┌ {table}")
        server.kill()
        server = serve(port=server.port)


def test_a_whole_round_typed_into_the_real_client(serve, terminal, tmp_path):
    server = serve("--bot-delay", 0, "--turn-seconds", 0)
    screen = terminal(*CLIENT, server.address, "--data", tmp_path)
    screen.expect("What is your name")
    screen.press("Zoë", "Enter")
    screen.expect(r"Zoë \(you\)")
    screen.press("b")
    screen.expect("Robo")
    screen.press("Enter")
    while "the round!" not in (before := screen.expect("(?s).*(YOUR TURN|the round!).*")[0]):
        keys = ["d"] if "so draw" in before else ["m", "Enter"]
        screen.press(*["n"] if "Y yes" in before else keys)  # A late D asks before it passes.
        wait_for(lambda before=before: screen.screen() != before, screen.screen)
    screen.expect("Cards left")
    screen.press("q")
    # The loop can press keys for a screen that was on its way out, and Q in one burst with them.
    if screen.expect("Y yes|Pasted text")[0] == "Pasted text":
        screen.press("q")
        screen.expect("Y yes")
    screen.press("y")
    screen.expect("exit code 0")
    assert is_restored(screen)
    assert server.expect("wins round 1")


def test_a_fatal_answer_restores_the_terminal_and_says_why(serve, terminal, start, tmp_path):
    client = [*CLIENT, serve().address, "--name", "Ann", "--data", tmp_path]
    screen = terminal(*client, size=(120, 40))
    screen.expect("Who's in")
    start(*client, "--plain")
    screen.expect(r"Another client has taken over as Ann.*\nexit code 1")
    assert is_restored(screen)


@pytest.mark.posix("job control")
def test_ctrl_z_gives_the_shell_its_terminal_and_fg_brings_the_game_back(serve, terminal, tmp_path):
    client = [*CLIENT, serve().address, "--name", "Ann", "--data", tmp_path]
    shell = terminal("bash", "--norc", HISTFILE=os.devnull)
    shell.press(shlex.join(map(str, client)), "Enter")
    shell.expect("Who's in")
    shell.press("C-z")
    shell.expect("Stopped")
    modes = ("alternate_on", "mouse_any_flag", "cursor_flag")
    assert [shell.state(mode) for mode in modes] == ["0", "0", "1"]
    shell.press("fg", "Enter")
    shell.expect("Who's in")
    shell.press("b")
    shell.expect("Robo")
