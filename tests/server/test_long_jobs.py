"""Long work goes on between moves, and whatever happens in its gaps loses nothing."""

import asyncio
import math

import pytest

from maumau_protocol import replies, requests
from maumau_protocol.requests import EnterTournament, Join, OpenTournament, Start, StartTournament
from maumau_protocol.support.organiser_words import parse
from maumau_server.long_jobs import SLICE, LongJobs
from maumau_server.network.connection import Connection
from maumau_server.network.sender import Sender
from maumau_server.outbox import Outbox
from maumau_server.refusal import Refusal
from maumau_server.tables.table import Table
from tests.server.test_organiser import order
from tests.server.test_tournament import QUICK, finish, view
from tests.support.party import Party, some_move


def test_owners_take_turns_and_each_ones_jobs_keep_their_order():
    jobs, done = LongJobs(Outbox()), []

    def job(name, slices):
        for number in range(slices):
            done.append(f"{name}{number}")
            yield SLICE

    jobs.start("Ann", job("a", 3), "a job")
    jobs.start("Ann", job("b", 1), "a job")
    jobs.start("Bo", job("c", 2), "a job")
    jobs.then("Ann", lambda: done.append("Ann's pong"))
    jobs.then("Cy", lambda: done.append("Cy's pong"))
    while jobs.tick():
        pass
    assert done == ["a0", "c0", "Cy's pong", "a1", "c1", "a2", "b0", "Ann's pong"]
    assert jobs.deadline() == math.inf


def test_a_job_that_fails_is_reported_and_the_next_one_runs():
    jobs, done = LongJobs(outbox := Outbox()), []
    jobs.start("Ann", (SLICE // n for n in (1, 0)), "a sum", lambda: done.append("failed"))
    jobs.then("Ann", lambda: done.append("next"))
    jobs.finish("Ann")
    assert done == ["failed", "next"]
    assert [crash.where for crash in outbox.collect().crashes] == ["a sum"]


def test_only_so_many_jobs_may_wait():
    jobs = LongJobs(Outbox())
    for owner in range(64):
        jobs.check_room()
        jobs.start(owner, (SLICE for _ in range(2)), "a job")
    with pytest.raises(Refusal, match="too_fast"):
        jobs.check_room()


def crowd(tables, seats=2):
    party = Party(QUICK)
    guests = [
        party.guest(f"P{n}", Join(f"T{n // seats}", create=True)) for n in range(tables * seats)
    ]
    for host in guests[::seats]:
        host.send(Start())
    return party, guests


def test_a_pause_stops_every_table_at_once_and_tells_them_one_after_another():
    party, guests = crowd(30)
    party.hurry_jobs, answers = False, []
    party.lobby.organise(parse("pause"), answers.append, party.now)
    party.flush()
    assert 0 < sum(guest.model.table.paused for guest in guests) < len(guests) / 2
    untold = next(guest for guest in reversed(guests) if guest.model.legal)
    assert untold.ask(some_move(untold.model)) == "paused"
    for leaving in guests[-4:-2]:  # Their table closes before its turn comes.
        leaving.send(requests.Leave())
    party.wait(0)
    assert all(guest.model.table.paused for guest in guests[:-4] + guests[-2:])
    assert [answer.code for answer in answers] == ["done"]


def test_a_long_list_of_people_is_whole_and_the_nearest_name_is_found_among_all():
    party = Party()
    for number in range(300):
        party.guest("Zacharias" if number == 130 else f"P{number:03}", None)
    names = [person.name for person in order(party, "who").people]
    assert (len(names), names) == (300, sorted(names))
    assert order(party, "kick Zakarias").name == "Zacharias"


def test_a_fault_in_an_organisers_word_is_answered(monkeypatch):
    party, _ = crowd(1)
    party.may_crash = True
    monkeypatch.setattr(Table, "follow_pause", lambda table: 1 / 0)
    assert (order(party, "pause").code, len(party.crashes)) == ("server_error", 1)


def half_seated(format="knockout"):
    """40 entrants have been called from their rounds, and some have their new table."""
    party, guests = crowd(10, seats=4)
    guests[0].send(OpenTournament(QUICK, rounds=1, format=format, stages=2))
    for guest in guests[1:]:
        guest.send(EnterTournament())
    party.hurry_jobs = False
    guests[0].send(StartTournament())
    while not any(guest.model.table.stage for guest in guests):
        party.tick()
    seated = [guest for guest in guests if guest.model.table.stage]
    unseated = [guest for guest in guests if not guest.model.table.stage]
    assert len(seated) < len(unseated)
    return party, seated, unseated


def heat_names(party):
    return {line.name for heat in view(party).stages[-1].heats for line in heat.standings}


@pytest.mark.parametrize("format", requests.TOURNAMENT_FORMATS)
def test_a_crowd_is_seated_without_a_glimpse_of_the_lobby(format):
    party, seated, unseated = half_seated(format)
    party.wait(0)
    for guest in seated + unseated:
        assert (guest.model.table.stage, guest.last(replies.Lobby)) == (1, None)
        assert guest.last(replies.Tournament).state == "running"
    assert party.store.rounds(None, 100) == ()
    assert finish(party).champion


def test_other_tables_play_on_while_a_crowd_is_seated():
    party, _, unseated = half_seated()
    ann = party.guest("Ann", Join("Attic", create=True))
    ann.send(requests.AddBot())
    ann.send(Start())
    assert ann.model.hand
    assert not any(guest.model.table.stage for guest in unseated)


def test_whoever_sits_down_elsewhere_meanwhile_is_called_again():
    party, _, (ann, *_) = half_seated()
    assert ann.ask(Join("Main")) is None
    party.wait(0)
    assert (ann.model.table.stage, party.table.state.seating.seats) == (1, [])


@pytest.mark.parametrize("how", [requests.Withdraw(), requests.Leave()])
def test_whoever_goes_meanwhile_is_out(how):
    party, (ann, *_), _ = half_seated()
    ann.send(how)
    party.wait(0)
    (line,) = (
        s for heat in view(party).stages[0].heats for s in heat.standings if s.name == ann.name
    )
    assert (line.withdrawn, ann.model.table) == (True, None)


def test_cancelling_meanwhile_shows_everyone_the_lobby():
    party, seated, unseated = half_seated()
    party.hurry_jobs = True
    assert order(party, "tournament cancel").code == "done"
    assert [guest.model.table for guest in seated + unseated] == [None] * 40
    assert [table.state.name for table in party.lobby.tables] == ["Main"]


def test_a_fault_meanwhile_shows_everyone_the_lobby(monkeypatch):
    party, seated, unseated = half_seated()
    party.may_crash = True
    monkeypatch.setattr(Table, "sit", lambda *_: 1 / 0)
    party.wait(0)
    assert (view(party).state, len(party.crashes)) == ("cancelled", 1)
    assert [guest.model.table for guest in seated + unseated] == [None] * 40


def test_after_a_restart_meanwhile_all_are_still_entered_and_seated_afresh():
    party, seated, unseated = half_seated()
    party.hurry_jobs = True
    party.restart()
    assert [table.state.name for table in party.lobby.tables] == ["Main"]
    guests = {guest.name: guest.connect() for guest in seated + unseated}
    guests["P0"].send(StartTournament())
    assert heat_names(party) == set(guests)


def test_a_hand_over_waits_until_all_are_seated():
    party, seated, unseated = half_seated()
    party.lobby.save_clocks(party.now)
    party.flush()
    party.restart()
    assert heat_names(party) == {guest.name for guest in seated + unseated}


class Socket(Connection):
    def __init__(self):
        super().__init__(None)
        self._transport = Transport()


class Transport(list):
    write = list.append

    def is_closing(self):
        return False


def test_word_for_a_crowd_takes_several_turns_and_nothing_overtakes_it():
    async def main():
        sender, sockets = Sender(), [Socket() for _ in range(1000)]
        sender.send([(socket, data) for data in (b"a", b"b") for socket in sockets])
        sockets[-1].write(b"c")
        told = [0]
        for _ in range(100):
            told.append(sum(b"b" in b"".join(socket._transport) for socket in sockets))
            assert told[-1] - told[-2] <= 128
            await asyncio.sleep(0)
        return [b"".join(socket._transport) for socket in sockets]

    assert asyncio.run(main()) == [b"ab"] * 999 + [b"abc"]
