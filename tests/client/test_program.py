"""The client as a process: its complaints, and the real thing typed into under tmux."""

import os
import re
import signal
import socket

import pytest

from maumau_client.cli import main
from tests.support.programs import (
    CLIENT,
    WINDOWS,
    children_of,
    free_address,
    has_ended,
    run,
    wait_for,
)


@pytest.mark.parametrize(
    ("words", "code", "says"),
    [
        ("192.168.1 --plain", 2, "is not an address"),
        ("127.0.0.1:port --plain", 2, "no valid port"),
        ("127.0.0.1:{closed} --autoplay", 1, "Nothing listens at"),
        ("127.0.0.1:{closed} --autoplay --lang de", 1, "maumau-server"),
        ("127.0.0.1:{closed}", 1, "needs a terminal"),
        ("127.0.0.1 --solo", 2, "do not go together"),
        ("--solo --autoplay --start-at 5", 2, "do not go together"),
        ("127.0.0.1 --preset skat", 2, "needs --solo or --serve"),
        ("--solo --preset skatt", 2, "Did you mean skat?"),
        ("--solo --rules nowhere.toml", 2, "Cannot read nowhere.toml"),
        ("127.0.0.1 --code 12", 2, "six digits"),
        ("127.0.0.1 --rounds 3", 2, "needs --autoplay"),
        ("127.0.0.1 --name " + "x" * 21, 2, "1 to 20"),
    ],
)
def test_one_sentence_with_the_cause(words, code, says, tmp_path, capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        words = words.format(closed=closed.getsockname()[1]).split()
        try:
            exit_code = main([*words, "--data", str(tmp_path)])
        except SystemExit as exit:
            exit_code = exit.code
    complaint = capsys.readouterr().err
    assert (exit_code, complaint.count("\n")) == (code, 1)
    assert says in complaint


def test_autoplayers_share_a_folder_and_start_when_enough_have_come(serve, start, tmp_path):
    server = serve()
    client = [*CLIENT, server.address, "--autoplay", "--table", "Attic", "--data", tmp_path]
    players = [start(*client, "--rounds", 2, "--start-at", 3) for _ in range(3)]
    assert [player.wait() for player in players] == [0, 0, 0]
    assert len({player.output for player in players}) == 1
    assert re.fullmatch(r"(Attic, round \d: Auto \w+ wins.\n){2}", players[0].output)


def test_an_interrupted_autoplayer_gives_up_its_seat(serve, start, tmp_path):
    server = serve("--bots", 1, "--bot-delay", 0)
    player = start(*CLIENT, server.address, "--autoplay", "--data", tmp_path)
    player.expect("wins")
    player.interrupt()
    assert (player.wait(), "Traceback" in player.output) == (1, False)
    server.expect("is no longer at Main")


def test_a_killed_client_gets_its_hand_back(serve, start, tmp_path):
    server = serve("--bots", 1, "--bot-delay", 60)
    client = [*CLIENT, server.address, "--plain", "--name", "Ann", "--data"]
    first = start(*client, tmp_path)
    first.type("start")
    hand = first.expect("Your hand.*")[0]
    first.kill()
    assert "is taken" in run(*client, tmp_path / "elsewhere").stderr
    assert hand in run(*client, tmp_path, input="hand\n").stdout


def test_the_wall_shows_a_table_also_after_a_restart(serve, start, terminal, tmp_path):
    server = serve()
    screen = terminal(*CLIENT, server.address, "--wall", "--data", tmp_path)
    for table in ("Attic", "Cellar"):
        start(*CLIENT, server.address, "--autoplay", "--table", table, "--data", tmp_path)
        screen.expect(f"┌ {table}")
        server.kill()
        server = serve(port=server.port)


def test_autoplayers_play_one_tournament_after_another(serve, start, tmp_path):
    server = serve("--tournament-at", 2, "--bot-delay", 0)
    client = [*CLIENT, server.address, "--autoplay", "--tournament", "--data", tmp_path]
    for _ in range(2):
        players = [start(*client) for _ in range(2)]
        assert len({player.expect("(.*) is the champion")[1] for player in players}) == 1
        assert [player.wait() for player in players] == [0, 0]


def is_restored(screen):
    if WINDOWS:  # Its console has none of these modes.
        return "Mau-Mau ·" not in screen.screen()
    screen.expect(" icanon .* echo ")
    modes = ("alternate_on", "mouse_any_flag", "cursor_flag")
    return [screen.state(mode) for mode in modes] == ["0", "0", "1"]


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
        screen.press(*["d"] if "so draw" in before else ["m", "1"])
        wait_for(lambda before=before: screen.screen() != before, screen.screen)
    screen.expect("Cards left")
    screen.press("q")
    # The loop can press keys for a screen that was on its way out, and Q in one burst with them.
    if screen.expect("exit code 0|Pasted text")[0] == "Pasted text":
        screen.press("q")
    screen.expect("exit code 0")
    assert is_restored(screen)
    assert server.expect("wins round 1")


@pytest.mark.parametrize("name", ["SIGTERM"] if WINDOWS else ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_solo_server_never_outlives_its_client(terminal, tmp_path, name):
    screen = terminal(*CLIENT, "--solo", "--name", "Ann", "--data", tmp_path)
    screen.expect("Be the first")
    (server,) = children_of(screen.client_pid())
    os.kill(screen.client_pid(), signal.Signals[name])  # On Windows that always kills.
    wait_for(lambda: has_ended(server))
    assert WINDOWS or name == "SIGKILL" or is_restored(screen)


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


def test_a_fatal_answer_restores_the_terminal_and_says_why(serve, terminal, start, tmp_path):
    client = [*CLIENT, serve().address, "--name", "Ann", "--data", tmp_path]
    screen = terminal(*client, size=(120, 40))
    screen.expect("Who's in")
    start(*client, "--plain")
    screen.expect(r"Another client has taken over as Ann.*\nexit code 1")
    assert is_restored(screen)


def test_line_mode_completes_on_a_terminal(serve, terminal, tmp_path):
    screen = terminal(*CLIENT, serve().address, "--plain", "--name", "Ann", "--data", tmp_path)
    screen.expect("^>")
    screen.press("tourn", "Tab")
    screen.expect("^> tournament")


def test_line_mode_wraps_between_words(serve, terminal, tmp_path):
    client = [*CLIENT, serve().address, "--plain", "--name", "Ann", "--data", tmp_path]
    screen = terminal(*client, size=(30, 24))
    screen.expect(r"^Connected as Ann. Type help\nfor the commands.$")


def test_lines_pasted_into_line_mode_wait_at_the_prompt(serve, terminal, tmp_path):
    screen = terminal(*CLIENT, serve().address, "--plain", "--name", "Ann", "--data", tmp_path)
    screen.expect("^>")
    screen.press("-l", "say one\rbot\rstart\r")
    screen.expect("^> say one bot start")
    wait_for(lambda: screen.press("Enter") or "Ann: one bot start" in screen.screen())
    assert "Robo" not in screen.screen()


@pytest.mark.posix("escape sequences for keys")
def test_line_mode_takes_a_sequence_as_its_key_or_as_nothing(serve, terminal, tmp_path):
    screen = terminal(*CLIENT, serve().address, "--plain", "--name", "Ann", "--data", tmp_path)
    screen.expect("^>")
    screen.press("-l", "say good bad\x1b\x7f\x1b[13;2ugame\x1bOM")
    screen.expect("^Ann: good game$")


def test_guests_do_not_see_the_host_leave_when_hosting_ends(start, tmp_path):
    address = free_address()
    host = start(*CLIENT, address, "--serve", "--plain", "--name", "Ann", "--data", tmp_path)
    host.expect("Table Main")
    guest = start(*CLIENT, address, "--plain", "--name", "Bo", "--data", tmp_path / "guest")
    host.expect("Bo")
    host.type("start")
    guest.expect("Your hand")
    host.type("quit\nyes")
    guest.expect("stopped|connection is lost")
    assert "now the table host" not in guest.output


def test_the_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert re.fullmatch(r"maumau-client \d+\.\d+\.\d+\n", capsys.readouterr().out)


def test_a_password_is_not_shown_on_a_dumb_terminal(serve, terminal, tmp_path):
    client = [*CLIENT, serve("--password", "sesame").address, "--plain", "--name", "Ann"]
    past_tmux = [] if WINDOWS else ["env", "TERM=dumb"]
    screen = terminal(*past_tmux, *client, "--data", tmp_path, TERM="dumb")
    screen.expect("(?i)password")
    wait_for(lambda: not screen.echoes())
    screen.press("sesame", "Enter")
    screen.expect("Connected as Ann")
    assert "sesame" not in screen.screen()
    assert screen.echoes()
