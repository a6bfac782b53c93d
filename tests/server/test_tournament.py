import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.requests import EnterTournament, Join, OpenTournament, StartTournament
from maumau_protocol.rules import Rules
from maumau_server.game.round import Round
from maumau_server.saved_format import ALL_TIME
from maumau_server.tournament.seating import going_through, split
from tests.support.party import Party

QUICK = Rules(hand_size=2)


def running(count, size=4, rounds=1, **options):
    party = Party(**options)
    guests = [party.guest(f"P{n}", None) for n in range(count)]
    guests[0].send(OpenTournament(QUICK, size, rounds))
    for guest in guests[1:]:
        guest.send(EnterTournament())
    guests[0].send(StartTournament())
    return party, guests


def view(party):
    return party.core.director.tournament.view()


def finish(party):
    party.play_until(lambda: view(party).state != "running")
    return view(party)


@pytest.mark.parametrize("size", range(2, 13))
def test_any_number_is_seated_evenly_and_comes_down_to_one_final(size):
    for entrants in range(2, 201):
        players = entrants
        while players > 1:
            tables = split(range(players), size)
            sizes = [len(table) for table in tables]
            assert sorted(p for table in tables for p in table) == list(range(players))
            assert 2 <= min(sizes) <= max(sizes) <= min(min(sizes) + 1, max(size, 3))
            assert 1 <= going_through(tables, size) < min(sizes)
            players = going_through(tables, size) * len(tables)
        assert len(tables) == 1


@pytest.mark.parametrize(("count", "size"), [(2, 4), (3, 2), (23, 4), (40, 6)])
def test_the_best_go_through_to_a_champion(count, size):
    party, guests = running(count, size, rounds=2)
    over = finish(party)
    for stage, following in zip(over.stages, [*over.stages[1:], None], strict=True):
        best = {s.name for heat in stage.heats for s in heat.standings[: stage.through]}
        seated = (
            {s.name for h in following.heats for s in h.standings} if following else {over.champion}
        )
        assert best == seated
        for heat in stage.heats:
            keys = [(standing.points, -standing.wins) for standing in heat.standings]
            assert (keys, heat.played) == (sorted(keys), 2)
    party.wait(59)
    assert party.core.tables.named("Final").state.result
    party.wait(1)
    assert all(guest.model.tournament == over and guest.model.lobby for guest in guests)
    assert [table.state.name for table in party.core.tables] == ["Main"]


def test_who_may_do_what():
    party = Party()
    ann, bo, cy = (party.guest(name, None) for name in ("Ann", "Bo", "Cy"))
    assert bo.ask(EnterTournament()) == "no_tournament"
    assert ann.ask(OpenTournament(table_size=1)) == "bad_settings"
    assert ann.ask(OpenTournament(Rules(decks=1), table_size=8)) == "too_few_cards"
    ann.send(OpenTournament())
    assert (bo.ask(OpenTournament()), ann.ask(StartTournament())) == (
        "tournament_exists",
        "too_few_players",
    )
    bo.send(EnterTournament())
    assert bo.ask(StartTournament()) == "not_opener"
    ann.drop()
    assert bo.ask(StartTournament()) is None
    assert (cy.ask(EnterTournament()), cy.ask(Join("Final"))) == (
        "tournament_running",
        "tournament_table",
    )
    assert (cy.ask(Join("Final", watch=True)), bo.ask(requests.AddBot())) == (
        None,
        "tournament_table",
    )


def test_an_open_tournament_lets_go_of_those_who_have_gone():
    party = Party()
    ann, bo = party.guest("Ann", None), party.guest("Bo", None)
    ann.send(OpenTournament())
    bo.send(EnterTournament())
    bo.drop()
    party.wait(601)
    assert (view(party).entrants, party.core.people.has("Bo")) == (("Ann",), False)
    ann.send(requests.Withdraw())
    assert ann.model.tournament.state == "cancelled"


@pytest.mark.parametrize("restart", [False, True])
def test_one_that_starts_by_itself_and_the_next(restart):
    party = Party(QUICK, tournament_at=3)
    guests = [party.guest(name, None) for name in ("Ann", "Bo", "Cy")]
    for guest in guests:
        assert view(party).state == "open"
        guest.send(EnterTournament())
    champion = finish(party).champion
    party.wait(50)
    assert view(party).champion == champion
    party.restart() if restart else party.wait(10)
    assert (view(party).state, view(party).number, view(party).last_champion) == (
        "open",
        2,
        champion,
    )


def test_new_flags_reach_the_open_one_and_no_new_bot_takes_an_entrants_name():
    party = Party(tournament_at=3)
    party.guest("Robo", None).send(EnterTournament())
    party.options = Party(QUICK, bots=["casual"], tournament_at=4).options
    party.restart()
    assert (view(party).rules, view(party).starts_at) == (QUICK, 4)
    assert [seat.name for seat in party.table.seating.seats] == ["Bleep"]


def test_an_empty_final_is_cleared_at_once():
    party, guests = running(2)
    finish(party)
    for guest in guests:
        guest.send(requests.Leave())
    assert party.guest("Late").model.table.name == "Main"


def test_a_deserted_standing_one_gives_way_to_whoever_enters():
    party = Party(tournament_at=2)
    guests = [party.guest(name, None) for name in ("Ann", "Bo", "Cy")]
    for guest in guests[:2]:
        guest.send(EnterTournament())
    for guest in guests[:2]:
        guest.drop()
    party.wait(600)
    assert (guests[2].ask(EnterTournament()), view(party).entrants) == (None, ("Cy",))


def test_an_idle_opener_cannot_hold_it_up():
    party = Party()
    ann, bo, cy = (party.guest(name, None) for name in ("Ann", "Bo", "Cy"))
    ann.send(OpenTournament())
    party.wait(200)
    bo.send(EnterTournament())
    party.wait(299)
    assert bo.ask(StartTournament()) == "not_opener"
    party.wait(1)
    assert (cy.ask(StartTournament()), bo.ask(StartTournament())) == ("not_opener", None)


@pytest.mark.parametrize("begun", [False, True])
def test_a_deserted_one_gives_way(begun):
    party = Party()
    guests = [party.guest(name, None) for name in ("Ann", "Bo", "Cy")]
    guests[0].send(OpenTournament())
    guests[1].send(EnterTournament())
    if begun:
        guests[0].send(StartTournament())
    for guest in guests[:2]:
        guest.drop()
    party.wait(599)
    assert guests[2].ask(OpenTournament()) == "tournament_exists"
    party.wait(1)
    assert guests[2].ask(OpenTournament()) is None
    assert ([t.state.name for t in party.core.tables], party.core.people.has("Ann")) == (
        ["Main"],
        False,
    )


@pytest.mark.parametrize("offline", [False, True])
def test_being_removed_from_a_side_game_costs_no_place(offline):
    party = Party()
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(OpenTournament())
    bo.send(EnterTournament())
    if offline:
        bo.drop()
    ann.send(requests.Remove("Bo"))
    if offline:
        bo.connect()
    assert (bo.model.table, bo.last(replies.Notice).code) == (None, "removed")
    ann.send(StartTournament())
    assert bo.model.table.name == "Final"


def test_nobody_who_is_out_moves_up_when_a_winner_withdraws():
    party, guests = running(6, size=2)
    party.play_until(lambda: all(heat.done for heat in view(party).stages[0].heats))
    first, *others = (heat.standings[0].name for heat in view(party).stages[0].heats)
    next(guest for guest in guests if guest.name == first).send(requests.Withdraw())
    (final,) = finish(party).stages[1].heats
    assert {standing.name for standing in final.standings} == set(others)


def test_a_stage_that_ends_just_in_time_moves_on():
    party, _ = running(4, size=2)
    party.play_until(lambda: all(heat.done for heat in view(party).stages[0].heats))
    party.core.director.tournament._since = party.now + 1 - 8 * 60
    party.core.director.review([])
    party.wait(7)
    assert len(view(party).stages) == 2


def test_players_are_fetched_from_a_side_game():
    party, guests = running(8)
    first, second = ([g for g in guests if g.model.table.name == f"Heat 1.{n}"] for n in (1, 2))
    party.guests = first
    party.play_until(lambda: first[0].model.table.winners)
    party.wait(1)
    best = next(guest for guest in first if guest.model.in_tournament)
    best.send(requests.Leave())
    best.send(Join("Side", create=True))
    best.send(requests.AddBot())
    best.send(requests.Start())
    party.guests = second
    party.play_until(lambda: len(view(party).stages) == 2)
    assert best.model.table.name == "Final"


def test_leaving_a_table_is_withdrawing():
    party, guests = running(4, size=2)
    guests[0].send(requests.Leave())
    over = finish(party)
    marked = [s.name for heat in over.stages[0].heats for s in heat.standings if s.withdrawn]
    assert marked == ["P0"]
    assert over.champion not in (None, "P0")


def test_a_table_where_everyone_has_dropped_plays_on_while_others_wait():
    party, guests = running(8)
    for guest in [guest for guest in guests if guest.model.table.name == "Heat 1.1"]:
        guest.drop()
    assert finish(party).champion


def test_with_nobody_there_it_pauses():
    party, guests = running(5)
    for guest in guests:
        guest.drop()
    party.wait(3600)
    assert party.store.rounds(None, 1) == ()
    guests[0].connect()
    assert finish(party).champion


def test_a_dawdler_cannot_stall_it():
    party, guests = running(2, turn_seconds=3600)
    party.wait(8 * 60 - 1)
    assert not guests[0].model.table.hurried
    party.wait(1)
    party.restart()
    guests[0].connect()
    party.wait(300)
    assert view(party).champion


def test_a_crashed_table_does_not_stall_it(monkeypatch):
    party, guests = running(8)
    party.wait(6)
    party.may_crash = True
    monkeypatch.setattr(Round, "apply", lambda self, action: 1 / 0)
    next(guest for guest in guests if guest.model.legal).draw()
    monkeypatch.undo()
    assert len(party.crashes) == 1
    assert finish(party).champion


def test_it_resumes_after_a_kill_at_any_moment():
    party, guests = running(9, size=3)
    while (before := view(party)).state == "running":
        party.restart()
        assert view(party) == before
        for guest in guests:
            guest.connect()
        end = party.now + 7
        party.play_until(lambda end=end: party.now >= end or party.rng.random() < 0.1)
    assert before.champion
    assert len(party.store.rounds(None, 99)) == 4


def mid_round_at_main(entrants, others=()):
    party = Party()
    guests = [party.guest(name) for name in (*entrants, *others)]
    guests[0].send(OpenTournament(QUICK))
    for guest in guests[1 : len(entrants)]:
        guest.send(EnterTournament())
    guests[0].send(requests.Start())
    party.wait(0.25)
    return party, guests


def test_a_round_that_loses_its_players_to_the_tournament_is_ranked_as_it_stands():
    party, guests = mid_round_at_main(("Ann", "Bo", "Cy"))
    assert guests[0].model.tournament.mid_round == ("Ann", "Bo", "Cy")
    party.order("tournament start now")
    assert guests[0].model.table.name == "Final"
    assert (party.table.running, party.table.state.result.stopped) == (None, True)
    assert {s.name: s.rounds for s in party.store.scores(ALL_TIME)}["Ann"] == 1


def test_the_others_play_on_and_stand_ins_play_for_whoever_was_called_away():
    party, guests = mid_round_at_main(("Ann", "Bo"), ("Cy", "Di"))
    party.order("tournament start now")
    party.restart()
    party.guests = [guest.connect() for guest in guests[2:]]
    party.finish_round()
    assert not guests[2].saw(events.Forfeited)
    assert {score.name for score in party.store.scores(ALL_TIME)} == {"Ann", "Bo", "Cy", "Di"}


def test_the_start_can_wait_for_the_running_rounds():
    party, (ann, bo) = mid_round_at_main(("Ann", "Bo"))
    ann.send(StartTournament(wait=True))
    party.wait(1)
    assert (bo.model.tournament.waiting, bo.model.table.name) == (True, "Main")
    party.finish_round()
    assert (bo.model.table.name, len(party.store.rounds(None, 9))) == ("Final", 1)


def test_but_not_for_ever():
    party = Party(turn_seconds=0)
    ann, bo = party.guest("Ann"), party.guest("Bo")
    ann.send(OpenTournament())
    bo.send(EnterTournament())
    ann.send(requests.Start())
    ann.send(StartTournament(wait=True))
    party.wait(599)
    assert view(party).state == "open"
    party.wait(1)
    assert view(party).state == "running"
