from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.party import Party


def test_the_wall_gets_the_moments():
    party = Party(Rules(hand_size=2, stack_draws=True))
    ann, bo, cy = map(party.guest, ["Ann", "Bo", "Cy"])
    wall = party.guest("Wall", None)
    wall.send(requests.WatchWall())
    party.deal("7H JC", "7S JS", "7D 8D")
    ann.play("7H")
    bo.play("7S", call=True)
    cy.play("7D", call=True)
    party.wait(3)
    ann.draw()
    ann.play("JC", "S")
    bo.play("JS")
    party.wait(0.25)
    moments = [(moment.kind, moment.name, moment.count) for moment in wall.model.wall.moments]
    assert moments == [
        ("chain", "Cy", 3),
        ("missed_call", "Ann", 5),
        ("penalty", "Ann", 6),
        ("wish_finish", "Bo", 0),
    ]
    assert wall.model.wall.evening[0].name == "Bo"
