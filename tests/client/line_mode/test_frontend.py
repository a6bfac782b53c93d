import re

from maumau_protocol import requests
from maumau_protocol.rules import Rules
from maumau_server.store.store import Store
from tests.support.party import Party
from tests.support.programs import CLIENT, run


def test_a_whole_round_through_pipes(serve, start, tmp_path):
    server = serve("--bots", 1, "--bot-delay", 0)
    ann = start(*CLIENT, server.address, "--plain", "--name", "Ann", "--data", tmp_path)
    ann.type("start")
    while "the round!" not in (said := ann.expect("You can play.*|so draw|the round!")[0]):
        card = re.match(r"You can play: (\w+ of \w+)", said)
        wish = "hearts" if card and "Jack" in card[1] else ""
        ann.type(f"{card[1]} {wish} mau" if card else "draw")
    ann.type("quit")
    assert ann.wait() == 0
    assert "\x1b" not in ann.output
    assert "You are in the lobby" not in ann.output


def test_a_pipe_gets_a_long_replay_whole_and_a_long_line_as_one(serve, tmp_path):
    party = Party(Rules(hand_size=12), ["random"] * 40, store=Store(tmp_path / "server"))
    party.guest("Bo").send(requests.Start())
    party.finish_round()
    assert len(party.store.round(1)[1].actions) > 300
    party.store.close()
    lines = f"say {'x' * 4092}help\nreplay 1\n"
    said = run(*CLIENT, serve().address, "--plain", "--watch", "--data", tmp_path, input=lines)
    assert "all of them" not in said.stdout
    assert "the round!" in said.stdout.split("That line is too long.")[1]
