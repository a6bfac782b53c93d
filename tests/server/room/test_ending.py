from maumau_protocol import replies, requests
from tests.support.party import Party
from tests.support.stores import board
from tests.support.tables import NO_CALLS, win
from tests.support.tournaments import started_league, view


def after_two_rounds():
    party = Party(NO_CALLS)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    party.order("party Winter LAN")
    for _ in range(2):
        win(party, bo, "7S 8S", "AH KH")
    return party, ann, bo


def end(party, line="end"):
    answer = party.order(line)
    party.wait(0)
    return answer


def test_everyone_gets_the_results_and_their_own_line():
    party, ann, bo = after_two_rounds()
    wall = party.guest("Wall", None)
    wall.send(requests.WatchWall())
    assert end(party).code == "done"
    results = [guest.last(replies.Results) for guest in (ann, bo, wall)]
    assert [(each.finale, each.you) for each in results] == [(True, 1), (True, 0), (True, None)]
    places = [(p.place, p.score.name, p.progress) for p in results[0].standings]
    assert (results[0].party.title, places) == (
        "Winter LAN",
        [(1, "Bo", (1, 2)), (2, "Ann", (0, 0))],
    )
    assert [p.stars for p in results[0].standings] == [(1, 2), (0, 0)]


def test_it_asks_first_while_a_round_runs():
    party, ann, _ = after_two_rounds()
    ann.send(requests.Start())
    answer = end(party)
    assert (answer.code, answer.names, ann.last(replies.Results)) == (
        "still_playing",
        ("Main",),
        None,
    )
    end(party, "end --yes")
    assert (ann.model.round, ann.last(replies.Results).steps) == (None, (1, 2))


def test_it_ends_a_tournament_and_a_pause():
    party, guests = started_league(4)
    party.order("pause")
    end(party, "end --yes")
    assert (view(party).state, guests[0].model.table) == ("cancelled", None)
    assert (guests[0].model.party.paused, guests[0].last(replies.Results).finale) == (False, True)


def test_whoever_was_offline_gets_them_later_until_the_next_party_begins():
    party, ann, bo = after_two_rounds()
    bo.drop()
    end(party)
    party.restart()
    assert bo.connect().last(replies.Results).you == 0
    win(party, ann.connect(), "AH KH", "7S 8S")
    assert party.guest("Cy").last(replies.Results) is None
    assert (board(party, 1)["Bo"], board(party, 2)["Bo"]) == ((2, 2), (1, 0))
    ann.send(requests.AskResults(1))
    assert (ann.last(replies.Results).finale, ann.last(replies.Results).steps) == (False, (1, 2))


def test_ending_twice_shows_the_same_party_again():
    party, ann, _ = after_two_rounds()
    end(party)
    first, ann.heard = ann.last(replies.Results), []
    end(party)
    assert (ann.last(replies.Results), len(party.store.parties())) == (first, 1)


def test_a_round_that_someone_has_left_is_dropped_too_and_decides_no_match():
    party = Party(NO_CALLS)
    ann, _, cy = map(party.guest, ["Ann", "Bo", "Cy"])
    ann.send(requests.Adjust(match_rounds=1))
    party.deal("7S 8S", "AH KH", "7C 8C")
    cy.send(requests.Leave())
    end(party, "end --yes")
    assert (board(party), ann.model.table.winners, ann.model.round) == ({}, (), None)


def test_an_absent_guest_gets_the_results_once_although_play_has_gone_on():
    party, _, bo = after_two_rounds()
    bo.drop()
    end(party)
    side = party.guest("Cy", requests.Join("Side", create=True))
    side.send(requests.AddBot())
    side.send(requests.Start())
    party.play_until(lambda: not side.model.round)
    party.wait(5)
    results = bo.connect().last(replies.Results)
    assert (results.party.title, results.finale, results.you) == ("Winter LAN", True, 0)
    bo.drop()
    bo.heard.clear()
    assert bo.connect().last(replies.Results) is None


def test_the_results_are_built_once_for_all_who_come_back(monkeypatch):
    party, ann, bo = after_two_rounds()
    built, build = [], party.store.results
    monkeypatch.setattr(party.store, "results", lambda *a: built.append(a) or build(*a))
    end(party)
    for guest in (ann, bo) * 3:
        guest.drop()
        guest.connect()
    assert len(built) == 1
    party.order("hide Bo")
    ann.send(requests.AskResults())
    assert [p.score.name for p in ann.last(replies.Results).standings] == ["Ann"]


def test_ending_a_paused_party_lets_its_tables_go_on():
    party, ann, _ = after_two_rounds()
    ann.send(requests.AddBot())
    party.order("pause")
    end(party)
    assert party.table.clocks_run


def test_no_podium_is_shown_that_lacks_the_rounds_which_a_full_disk_has_not_taken():
    party, ann, bo = after_two_rounds()
    unsaved = []
    party.commit = unsaved.extend
    win(party, bo, "7S 8S", "AH KH")

    def fail(changes):  # It is the commit of the ending that fails.
        party.commit = unsaved.extend
        party.commit(changes)
        party.core.set_saving(False)

    party.commit = fail
    assert party.order("end").code == "results_wait"
    party.wait(10)
    assert ann.last(replies.Results) is None
    assert end(party).code == "not_saving"
    party.store.commit(unsaved)
    party.core.set_saving(True)
    party.wait(0)
    assert ann.last(replies.Results).standings[0].score.wins == 3


def test_a_tournament_is_still_being_played_between_its_rounds():
    party, _ = started_league(4)
    party.play_until(lambda: not any(table.running for table in party.core.tables))
    assert party.core.still_playing() and end(party).code == "still_playing"
