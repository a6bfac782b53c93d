from maumau_protocol import replies, requests
from maumau_protocol.requests import Leave, Say, Start
from maumau_server.room import handlers
from maumau_server.tournament.director import Director
from tests.support.party import Party


def test_the_answers_of_one_turn_keep_the_order_of_the_requests():
    party = Party()
    ann = party.guest("Ann")
    ann.heard.clear()
    for request in (Say("hi"), Start(), Leave(), requests.Ping()):
        handlers.receive(party.core, ann.person, request, party.now)
    party.flush()
    kinds = [replies.Update, replies.Refused, replies.Lobby, requests.Pong]
    assert list(map(type, ann.heard)) == kinds


def test_a_fault_in_opening_a_tournament_spares_the_askers_table(monkeypatch):
    party = Party(bots=["casual"])
    ann, party.may_crash = party.guest("Ann"), True
    ann.send(Start())
    monkeypatch.setattr(Director, "open", lambda *_: 1 / 0)
    assert (ann.ask(requests.OpenTournament()), bool(ann.model.hand)) == ("server_error", True)
