from maumau_protocol import requests
from maumau_protocol.requests import Join, Leave, ManageTable, Start
from tests.support.party import Party


def test_the_list_is_live():
    party = Party()
    ann, bo = party.guest("Ann", None), party.guest("Bo", Join("Kitchen", create=True))
    bo.send(requests.AddBot())
    bo.send(Start())
    party.wait(0.25)
    listed = [(t.name, t.state, len(t.seats)) for t in ann.model.lobby.tables]
    assert listed == [("Main", "waiting", 0), ("Kitchen", "playing", 2)]
    bo.send(Leave())
    party.wait(0.25)
    assert ([t.name for t in ann.model.lobby.tables], ann.model.lobby.people) == (
        ["Main"],
        ("Ann", "Bo"),
    )


def test_the_lobby_sees_a_lock_lapse():
    party = Party()
    ann, cy = party.guest("Ann"), party.guest("Cy", None)
    ann.send(ManageTable("lock"))
    ann.drop()
    party.wait(599)
    assert cy.model.lobby.tables[0].locked
    party.wait(2)
    assert not cy.model.lobby.tables[0].locked
