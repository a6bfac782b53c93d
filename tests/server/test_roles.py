"""Three computers and their guests, driven through everything that can happen to a party.

The state machine, its file, the replacing of databases and the guests' trust are the real ones.
Only the network and the people are simulated.
"""

import errno
import random
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import combinations, count, permutations

import pytest

from maumau_protocol import KnownServers
from maumau_protocol.replies import ServerInfo
from maumau_protocol.system import files
from maumau_server.standby.folder import FORMAT, RoleFile, _Stored
from maumau_server.standby.roles import (
    HOST,
    RETIRED,
    STANDBY,
    TRIAL,
    Invitation,
    Partner,
    RoleState,
)
from maumau_server.store import replica
from maumau_server.store.store import Store


def rounds_in(db):
    return {record for (record,) in db.execute("SELECT record FROM rounds")}


class Computer:
    def __init__(self, name, folder):
        self.key, self.folder = name, folder
        folder.mkdir()
        self.store = Store(None)
        self.store.path = folder / "server.db"
        self.file = None  # While its server runs.
        self.feeds = None  # The standby that it has a connection from.
        self.was_live = self.disk_full = False
        self.side = 0  # Of a partition.
        self.kept = set()

    @property
    def role_state(self):
        return self.file.role_state

    def has(self, *roles):
        return self.file is not None and self.role_state.role in roles

    def has_unsaved_partner(self):
        stored = files.load_json(self.folder / "standby.json", _Stored, FORMAT)
        saved = stored.standing if stored else RoleState()
        return (saved.partner, saved.deeds) != (self.role_state.partner, self.role_state.deeds)

    def reaches(self, other):
        return other.file is not None and self.side == other.side

    def finish(self, record):
        self.store.db.execute("INSERT INTO rounds VALUES (NULL, '', 0, 0, '', 1, ?)", [record])


class Guest:
    def __init__(self):
        self.known, self.at, self.side = KnownServers(), None, 0
        self.told_to_distrust = set()

    def objection(self, computer):
        info = ServerInfo(1, "party", "", 1, generation=computer.role_state.generation)
        return self.known.objection(info, computer.key)


class Simulation:
    def __init__(self, seed, folder):
        self.rng, self.numbers, self.seen = random.Random(seed), count(), Counter()
        self.computers = [Computer(name, folder / name) for name in "abc"]
        self.guests = [Guest() for _ in range(3)]
        self.stored = set()
        self.ended = set()  # The codes of partnerships that one side has ended.
        self.forgetful = set()  # Computers that stopped before their disk took a new partner.
        # People have made two parties: each partner has dismissed the other, or they have made a
        # forgetful computer host.
        self.split = False
        first = self.computers[0]
        self.members = {first}
        self.start(first)
        for guest in self.guests:
            self.join(guest, first)

    def change(self, computer, role_state):
        computer.file.change(role_state)
        self.seen[role_state.role] += 1
        live = computer.feeds is not None
        notice = role_state.for_clients("Bo" if live else None, live)
        for guest in self.guests:
            if guest.at is computer:
                guest.known.remember_standby("party", notice)
                guest.told_to_distrust = set("abc") - {computer.key, notice.key}

    def cut_connections(self):
        for computer in self.computers:
            standby = computer.feeds
            if standby and not (computer.has(HOST) and computer.reaches(standby)):
                computer.feeds = None
        for guest in self.guests:
            if guest.at and not (guest.at.has(HOST, TRIAL) and guest.side == guest.at.side):
                guest.at = None
        for computer in self.hosts(TRIAL):
            self.change(computer, computer.role_state)

    def hosts(self, *also):
        return [computer for computer in self.computers if computer.has(HOST, *also)]

    def is_fed(self, computer):
        return any(other.feeds is computer for other in self.computers)

    # What can happen. Each does nothing where it does not apply.

    def start(self, computer):
        if computer.file is None and computer in self.members:
            computer.file, computer.was_live = RoleFile(computer.folder, computer.key), False
            if not computer.has(STANDBY):
                self.meet(computer)

    def stop(self, computer):
        if computer.file:
            computer.file.retry()
        self.kill(computer)

    def kill(self, computer):
        if computer.file and computer.has_unsaved_partner():
            self.forgetful.add(computer)
        computer.file = computer.feeds = None

    def fill_or_free_disk(self, computer):
        computer.disk_full = not computer.disk_full and self.rng.random() < 0.5

    def partition(self, _):
        for each in self.computers + self.guests:
            each.side = self.rng.randrange(2)

    def heal(self, _):
        for each in self.computers + self.guests:
            each.side = 0

    def play(self, computer):
        if computer.has(HOST, TRIAL):
            record = b"%d" % next(self.numbers)
            for each in filter(None, (computer, computer.feeds)):
                each.finish(record)
            self.stored.add(record)

    def guests_return(self, computer):
        for guest in self.guests:
            free = guest.at is None and computer.has(HOST, TRIAL) and guest.side == computer.side
            if free and not guest.objection(computer):
                assert computer.key not in guest.told_to_distrust
                self.join(guest, computer)

    def join(self, guest, computer):
        guest.at, role_state = computer, computer.role_state.take_over()
        guest.known.remember("party", computer.key, role_state.generation)
        self.change(computer, role_state)

    def invite(self, standby):
        if not (hosts := [host for host in self.hosts() if host is not standby]):
            return
        host, code = self.rng.choice(hosts), f"code {next(self.numbers)}"
        if standby.side == host.side and not standby.has(HOST, TRIAL) and not self.is_fed(standby):
            standby.file = standby.file or RoleFile(standby.folder, standby.key)
            self.change(host, host.role_state.invite(Invitation(code)))
            self.copy(host, standby, code)
            if standby not in self.members:
                standby.file = None

    def follow_again(self, standby):
        if not standby.has(STANDBY, RETIRED) or self.is_fed(standby):
            return
        partner = standby.role_state.partner
        for host in self.hosts(TRIAL):
            if partner and host.key == partner.key and standby.reaches(host):
                self.copy(host, standby, partner.code)
                return

    def copy(self, host, standby, code):
        if standby.role_state.generation > host.role_state.generation or standby.disk_full:
            return
        if code not in [each.code for each in host.role_state.codes_for(standby.key, host.key)]:
            if standby.has(STANDBY):
                self.change(standby, standby.role_state.dismissed())
            return
        if host.role_state.partner and host.role_state.partner.code != code:
            self.part(host)
        host.feeds = standby
        self.change(host, role_state := host.role_state.admit(Partner(code, standby.key, ("pc",))))
        partner = Partner(code, host.key, ("pc",))
        standby.file.save(
            standby.role_state.follow(partner, role_state.generation, role_state.deeds), None
        )
        with closing(replica.empty_copy()) as copy:
            for table, rows in list(replica.rows_of(host.store, []))[:-1]:
                replica.add_rows(copy, table, rows)
            if kept := replica.replace_with(standby.store, copy):
                with closing(sqlite3.connect(kept / "server.db")) as aside:
                    standby.kept |= rounds_in(aside)
                self.seen["kept aside"] += 1
        standby.was_live = True
        self.forgetful.discard(standby)
        self.members.add(standby)

    def part(self, host):
        """A connected standby is told that it is dismissed."""
        code = host.role_state.partner.code
        if standby := host.feeds:
            host.feeds = None
            self.change(standby, standby.role_state.dismissed())
        self.split |= code in self.ended
        self.ended.add(code)

    def dismiss(self, host):
        if host.has(HOST) and host.role_state.partner:
            self.part(host)
            self.change(host, host.role_state.dismiss())
            self.seen["dismissed"] += 1

    def hand_over(self, host):
        if not (standby := host.feeds):
            return
        host.feeds = None
        host.file.change(host.role_state.hand_over())
        told, seen, survives = (self.rng.random() < 0.8 for _ in range(3))
        if told:
            assert rounds_in(standby.store.db) == rounds_in(host.store.db)
            self.change(standby, standby.role_state.take_over())
            self.seen["handed over"] += 1
        if survives and not (told and seen):
            self.change(host, host.role_state.take_over())
        else:
            self.kill(host)

    def time_out(self, standby):
        if standby.has(STANDBY) and standby.was_live and not self.sees_partner(standby):
            self.change(standby, standby.role_state.try_hosting())
            standby.was_live = False

    def say_yes(self, computer):
        if computer.has(STANDBY, RETIRED) and not self.sees_partner(computer):
            if computer.has(RETIRED) and self.meet(computer):
                return
            self.split |= computer in self.forgetful
            self.change(computer, computer.role_state.take_over())

    def sees_partner(self, computer):
        partner = computer.role_state.partner
        hosts = filter(computer.reaches, self.hosts(TRIAL))
        return any(partner and host.key == partner.key for host in hosts)

    def meet(self, computer):
        if computer.has(HOST, TRIAL, RETIRED) and not computer.feeds:
            for other in filter(computer.reaches, self.hosts(TRIAL)):
                met = computer.role_state.meet("pc", other.key, other.role_state.deeds)
                if met and other is not computer:
                    self.change(computer, met)
                    return True
        return False

    # What must hold

    def check(self):
        assert self.stored <= {r for c in self.computers for r in rounds_in(c.store.db) | c.kept}
        for guest in self.guests:
            for computer in self.hosts(TRIAL):
                assert computer.key not in guest.told_to_distrust or guest.objection(computer)
        if not self.split:
            left = {computer: computer.role_state for computer in self.hosts(TRIAL)}
            for one, other in permutations(list(left), 2):
                if (
                    one in left
                    and other in left
                    and left[one].meet("pc", other.key, left[other].deeds)
                ):
                    del left[one]
            assert len(left) <= 1, left
            for one, other in combinations(self.hosts(), 2):  # Nor may both yield.
                yields = [
                    a.role_state.meet("pc", b.key, b.role_state.deeds)
                    for a, b in ((one, other), (other, one))
                ]
                assert not all(yields)
            self.seen["rivals"] += len(self.hosts(TRIAL)) > 1

    def check_at_rest(self):
        """Once all computers run and reach each other, no guest takes the host for an old copy."""
        self.heal(None)
        for computer in self.computers:
            self.start(computer)
        for computer in self.computers * 2:
            self.meet(computer)
            self.cut_connections()
        if not self.split and len(hosts := self.hosts()) == 1:
            assert "older_copy" not in [guest.objection(hosts[0]) for guest in self.guests]

    def run(self, steps):
        often = [self.start, self.play, self.guests_return, self.follow_again, self.hand_over]
        rarely = [self.stop, self.kill, self.fill_or_free_disk, self.partition, self.dismiss]
        others = [self.heal, self.invite, self.time_out, self.say_yes, self.meet]
        self.story = []
        for _ in range(steps):
            happens = self.rng.choice(3 * often + 2 * others + rarely)
            computer = self.rng.choice(self.computers)
            happens(computer)
            self.cut_connections()
            self.story.append(f"{happens.__name__} {computer.key}")
            self.check()
        self.check_at_rest()


def test_a_host_that_stands_down_sends_its_guests_to_the_one_that_took_over():
    old = RoleState(partner=Partner("code", "new key", ("pc",)))
    new = RoleState().follow(Partner("code", "old key", ("pc",)), old.generation, ()).take_over()
    retired = old.meet("pc", "new key", new.deeds)
    assert retired.for_clients(None, live=False).generation == new.generation


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    def simulate(seed, steps=150):
        def write(path, text):
            if simulation and any(
                c.disk_full and c.folder == path.parent for c in simulation.computers
            ):
                raise OSError(errno.ENOSPC, "No space left on device")
            path.write_text(text)

        simulation = None
        monkeypatch.setattr(files, "write_private", write)
        (tmp_path / str(seed)).mkdir()
        simulation = Simulation(seed, tmp_path / str(seed))
        try:
            simulation.run(steps)
        except AssertionError as error:
            error.add_note(f"seed {seed}: {', '.join(simulation.story)}")
            raise
        finally:
            for computer in simulation.computers:
                computer.store.close()
        return simulation.seen + Counter(split=simulation.split)

    return simulate


@pytest.mark.parametrize("seeds", [60, pytest.param(600, marks=pytest.mark.slow)])
def test_no_round_is_lost_no_former_standby_trusted_and_one_host_left(simulate, seeds):
    seen = sum(map(simulate, range(seeds)), Counter())
    assert all(seen[what] for what in (TRIAL, "kept aside", "dismissed", "handed over", "rivals"))
    assert seen["split"] < seeds / 4
