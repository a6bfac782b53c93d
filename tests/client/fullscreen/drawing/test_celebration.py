from maumau_client.fullscreen.drawing.celebration import CHAMPION_SECONDS
from maumau_protocol import requests
from maumau_protocol.rules import Rules
from tests.support.looks import in_large_print
from tests.support.party import Party


def test_a_round_a_match_and_a_tournament_are_each_celebrated(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party), party.guest("Bo")
    ann.send(requests.Adjust(match_rounds=2))
    screens = []
    for _ in range(2):
        party.deal("AH 10H", "7C JS")
        screens.append(ann.press("2", "1"))
    ann.send(requests.OpenTournament(Rules(hand_size=2), rounds=1))
    party.guests[1].send(requests.EnterTournament())
    ann.send(requests.StartTournament())
    party.play_until(lambda: ann.model.tournament.champion)
    assert all(in_large_print("YOU WIN!", screen) for screen in screens)
    assert "the round!" in screens[0] and "the match!" in screens[1]
    assert screens[1].count("█") > screens[0].count("█")
    assert in_large_print(ann.model.tournament.champion.upper(), ann.screen)
    falling = ann.screen
    party.wait(1)
    assert ann.screen != falling


def test_those_who_went_out_see_the_champion_in_the_lobby_for_a_while(sit):
    party = Party(Rules(hand_size=2), tournament_at=2)
    ann = sit(party)
    ann.press("l", "y")
    for name in ("Zoë", "Bo"):
        party.guest(name, None).send(requests.EnterTournament())
    party.play_until(lambda: ann.model.tournament.champion)
    assert in_large_print(ann.model.tournament.champion.upper(), ann.screen)
    party.wait(CHAMPION_SECONDS + 1)
    assert "█" not in ann.screen
