"""Long work goes on between moves, and whatever happens in its gaps loses nothing."""

import asyncio
import math

import pytest

from maumau_protocol import Rules, replies, requests
from maumau_protocol.organiser import parse
from maumau_protocol.requests import EnterTournament, Join, OpenTournament, Start, StartTournament
from maumau_protocol.rules.card_table import SELECTORS
from maumau_server.long_jobs import SLICE, LongJobs
from maumau_server.network.connection import Connection
from maumau_server.network.sender import Sender
from maumau_server.outbox import Outbox
from maumau_server.refusal import Refusal
from maumau_server.tables.policy import ABANDONED_SECONDS
from maumau_server.tables.table import Table
from tests.server.test_organiser import order
from tests.server.test_tournament import QUICK, finish, running, view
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
    while jobs.tick():
        pass
    assert done == ["a0", "c0", "a1", "c1", "a2", "b0"]
    assert jobs.deadline() == math.inf


def test_a_job_that_a_job_starts_comes_before_the_owners_next():
    jobs, done = LongJobs(Outbox()), []

    def job(name, inner=None):
        yield SLICE
        if inner:
            jobs.start("Ann", inner, "a job")
        yield 1
        done.append(name)

    jobs.start("Ann", job("outer", job("inner")), "a job")
    jobs.start("Ann", job("next"), "a job")
    jobs.finish("Ann")
    assert done == ["inner", "outer", "next"]


def test_a_job_that_fails_is_reported_and_the_next_one_runs():
    jobs, done = LongJobs(outbox := Outbox()), []
    jobs.start("Ann", (SLICE // n for n in (1, 0)), "a sum", lambda: done.append("failed"))
    jobs.start("Ann", (done.append("next") or 1 for _ in range(1)), "the next")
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
    party.tick()
    assert 0 < sum(guest.model.table.paused for guest in guests) < len(guests) / 2
    untold = next(guest for guest in reversed(guests) if guest.model.legal)
    assert untold.ask(some_move(untold.model)) == "paused"
    for leaving in guests[-4:-2]:  # Their table closes before its turn comes.
        leaving.send(requests.Leave())
    party.wait(0)
    assert all(guest.model.table.paused for guest in guests[:-4] + guests[-2:])
    assert [answer.code for answer in answers] == ["done"]


def test_a_pause_holds_from_the_turn_that_tells_a_crowd_which_is_not_that_of_a_table():
    party, guests = crowd(SLICE * 2)
    party.hurry_jobs = False
    party.lobby.organise(parse("pause"), lambda answer: None, party.now)
    party.flush()
    assert all(guest.model.party.paused and not guest.model.table.paused for guest in guests)
    mover = next(guest for guest in guests if guest.model.legal)
    assert mover.ask(some_move(mover.model)) == "paused"


def test_a_huge_card_table_is_not_compiled_in_the_turn_that_decoded_it():
    party = Party()
    ann = party.guest("Ann")
    party.hurry_jobs = False
    rules = Rules(pack=52, jokers=1, cards={selector: {"points": 1} for selector in SELECTORS})
    ann.send(requests.Adjust(rules))
    ann.send(Start())
    assert ann.model.table.settings.rules != rules
    party.wait(0)
    assert ann.model.table.settings.rules == rules
    assert ann.last(replies.Refused).request == "start"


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


def busy_organiser():
    """Whatever she sends next waits behind a long list of people."""
    party = Party(QUICK)
    ann, *_ = (party.guest(f"P{n}", None) for n in range(300))
    order(party, "organiser P0")
    party.hurry_jobs = False
    ann.send(parse("who"))
    ann.heard.clear()
    return party, ann


def test_requests_keep_their_order_behind_a_long_job():
    party, ann = busy_organiser()
    for request in (parse("tournament open"), EnterTournament(), requests.Ping()):
        ann.send(request)
    assert ann.heard == []
    party.wait(0)
    assert (view(party).entrants, ann.last(requests.Pong)) == (("P0",), requests.Pong())


def test_a_word_that_waited_is_judged_by_the_role_of_now():
    party, ann = busy_organiser()
    ann.send(parse("organiser P1"))
    order(party, "demote P0")
    party.wait(0)
    assert (ann.last(replies.Refused).code, ann.model.party.organisers) == ("not_organiser", ())


def test_no_answer_goes_to_a_later_connection():
    party, ann = busy_organiser()
    ann.send(parse("move P1"))
    ann.private = False
    ann.connect()
    party.wait(0)
    assert ann.last(replies.Organised) is None


def test_walls_do_not_pile_up_while_others_wait_for_long_jobs():
    party, guests = crowd(100)
    party.guest("Wall", None).send(requests.WatchWall())
    party.hurry_jobs = False
    for owner in range(10):
        party.lobby.jobs.start(owner, (SLICE for _ in range(8)), "a job")
    for _ in range(40):
        party.now += 1
        guests[0].send(requests.Say("Hello"))
        party.tick()
    party.wait(1)
    assert sum(isinstance(message, replies.Wall) for message in party.guests[-1].heard) < 10


def test_a_restart_clears_all_abandoned_tables():
    party, _ = crowd(20)
    party.now += ABANDONED_SECONDS
    party.restart()
    assert (len(party.lobby.tables), len(party.lobby.people)) == (1, 0)


def test_after_a_restart_a_crowd_hears_of_its_tournament_first():
    party, (ann, *_) = running(200)
    party.hurry_jobs = False
    party.restart()
    ann.heard.clear()
    kinds = list(map(type, ann.connect().heard))
    assert kinds.index(replies.Tournament) < kinds.index(replies.Update)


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


def test_a_pong_waits_until_all_are_seated_and_told():
    party, _, (ann, *_) = half_seated()
    ann.heard.clear()
    ann.send(requests.Ping())
    party.wait(0)
    assert list(map(type, ann.heard)) == [replies.Update, replies.Tournament, requests.Pong]


def test_a_late_entry_waits_for_its_refusal_and_does_not_hurry_the_seating():
    party, _, unseated = half_seated()
    (eve := party.guest("Eve", None)).send(EnterTournament())
    assert not any(guest.model.table.stage for guest in unseated)
    party.wait(0)
    assert eve.last(replies.Refused).code == "tournament_running"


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


def test_a_frame_waits_behind_each_connection_at_most_once():
    async def main():
        sender, sockets, last = Sender(), [Socket() for _ in range(256)], Socket()
        for _ in range(50):
            sender.send([(socket, b"a") for socket in sockets])
        sender.send([(socket, b"b") for socket in [*sockets, last]])
        for _ in range(6):
            await asyncio.sleep(0)
        return last._transport

    assert asyncio.run(main()) == [b"b"]
