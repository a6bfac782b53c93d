from maumau_protocol import requests
from maumau_protocol.requests import Join, Leave, Start
from maumau_protocol.rules import Rules
from tests.support.party import Party


def test_the_wall_catches_up_with_a_commit_and_with_a_table_that_closes():
    party = Party(Rules(hand_size=2))
    ann, bo, wall = party.guest("Ann"), party.guest("Bo"), party.guest("Wall", None)
    cy = party.guest("Cy", Join("Attic", create=True))
    wall.send(requests.WatchWall())
    ann.send(Start())
    party.wait(1)
    bo.send(Leave())
    party.wait(1)
    assert [score.name for score in wall.model.wall.evening] == ["Ann", "Bo"]
    cy.send(Leave())
    party.wait(1)
    assert [each.table.name for each in wall.model.wall.tables] == ["Main"]
