from contextlib import closing
from dataclasses import replace

from maumau_protocol import replies, requests
from maumau_server.room.history import leaderboard
from maumau_server.saved_format import Player
from maumau_server.store.store import Store
from tests.support.party import Party
from tests.support.stores import board, sql
from tests.support.tables import NO_CALLS, STRANGER, ann_wins_and_goes, order, win
from tests.support.tournaments import running, view


def test_a_hidden_name_stays_hidden_under_a_new_token():
    party, _, bo = ann_wins_and_goes()
    party.order("hide Ann")
    party.guest("Ann", token=STRANGER)
    win(party, bo, "AH KH", "7S 8S")
    assert list(board(party)) == ["Bo"]


def test_one_round_under_a_wrong_clock_does_not_keep_a_party_going():
    party = Party(NO_CALLS)
    ann, _ = party.guest("Ann"), party.guest("Bo")
    for offset in (10 * 365 * 86400, 0, 86400):
        party.store.clock = lambda offset=offset: 1e9 + offset
        win(party, ann, "AH KH", "7S 8S")
    assert [info.number for info in party.store.parties()] == [3, 2, 1]


def test_a_hidden_name_does_not_hide_the_line_that_it_is_merged_into():
    party = Party(NO_CALLS)
    party.guest("Ann")
    win(party, party.guest("Rude"), "7S 8S", "AH KH")
    party.order("hide Rude")
    party.order("merge Rude into Ann")
    assert board(party) == {"Ann": (2, 1)}


def scores(guest, party=None):
    guest.send(requests.AskScores(party))
    return guest.last(replies.Scores)


def test_a_new_party_has_a_fresh_board_and_the_old_one_stays():
    party, (ann, _) = running(2)
    party.play_until(lambda: view(party).champion)
    order(party, "party Winter LAN")
    party.wait(24 * 3600)
    party.restart()
    now = scores(ann.connect())
    assert (now.party.title, now.evening, len(now.all_time)) == ("Winter LAN", (), 2)
    assert ann.last(replies.Party).title == "Winter LAN"
    earlier = scores(ann, now.parties[1].number)
    assert (earlier.party.champions, earlier.evening) == ((view(party).champion,), now.all_time)


def test_a_hidden_name_is_on_no_board():
    party, (ann, _) = running(2)
    party.play_until(lambda: view(party).champion)
    wall, champion = party.guest("Wall", None), view(party).champion
    wall.send(requests.WatchWall())
    order(party, f"hide {champion.lower()}")
    party.wait(1)
    assert champion not in repr((replace(scores(ann), you=None), wall.model.wall.evening))
    order(party, f"unhide {champion}")
    assert scores(ann).all_time[0].name == champion


def test_a_leaderboard_costs_the_same_however_much_is_stored(folder):
    def steps():
        with closing(Store(folder)) as store:
            taken = []
            store.db.set_progress_handler(lambda: taken.append(1), 1)
            leaderboard(store, None, Player("Ann"))
            return len(taken)

    def grow(first, count):
        sql(
            f"WITH RECURSIVE n(i) AS (SELECT {first} UNION SELECT i + 1 FROM n LIMIT {count}) "
            "INSERT INTO scores SELECT e, i, 0, i, 1, i, 0, 0, 0, i "
            "FROM n, (SELECT 0 e UNION SELECT 1)"
        )(folder / "server.db")

    grow(0, 300)
    with_few = steps()
    grow(300, 5000)
    assert steps() == with_few
