from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.party import Party


def called_away(*names):
    party = Party(Rules(hand_size=2))
    guests = [party.guest(name) for name in names]
    lobbyist = party.guest("Lena", None)
    for word in ("open", "everyone", "start"):
        party.order(f"tournament {word}")
    return party, guests, lobbyist


def test_each_goes_back_to_where_they_came_from_and_the_host_is_host_again():
    party, (ann, bo), lobbyist = called_away("Ann", "Bo")
    assert bo.ask(requests.GoBack()) == "tournament_running"
    party.play_until(lambda: ann.model.tournament.state == "over")
    for guest in (lobbyist, bo, ann):
        assert guest.ask(requests.GoBack()) is None
    assert lobbyist.model.table is None
    assert (bo.model.table.name, bo.model.table.host) == ("Main", "Ann")


def test_an_empty_table_is_kept_only_until_the_tournament_is_over():
    party = Party(Rules(hand_size=2))
    guests = [party.guest(name, requests.Join("Attic", create=True)) for name in ("Ann", "Bo")]
    for word in ("open", "everyone", "start"):
        party.order(f"tournament {word}")
    assert party.core.tables.named("Attic")
    for guest in guests:
        guest.drop()
    party.order("tournament cancel")
    assert party.core.tables.named("Attic") is None
