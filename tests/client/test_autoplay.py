import re

from tests.support.programs import CLIENT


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


def test_autoplayers_play_one_tournament_after_another(serve, start, tmp_path):
    server = serve("--tournament-at", 2, "--bot-delay", 0)
    client = [*CLIENT, server.address, "--autoplay", "--tournament", "--data", tmp_path]
    for _ in range(2):
        players = [start(*client) for _ in range(2)]
        assert len({player.expect("(.*) is the champion")[1] for player in players}) == 1
        assert [player.wait() for player in players] == [0, 0]
