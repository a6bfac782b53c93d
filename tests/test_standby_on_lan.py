"""The party moves, and things go wrong, between computers that are network namespaces."""

import asyncio
import random
import signal
import threading
from contextlib import ExitStack, closing, suppress

import pytest

from maumau_protocol import Address
from maumau_server.store.history import history_in
from tests.bench.soak import SEATS, Player, check
from tests.support.namespaces import Computer, Switch, why_no_namespaces
from tests.support.programs import CLIENT, PYTHON, SERVER, run, wait_for
from tests.support.standby import admin, follow_flags


class Guests:
    """Real links that play round after round, in a thread that is on a computer of its own."""

    def __init__(self, computer, address):
        rng = random.Random(1)
        self.players = [Player(0, number, rng, pause=0.01) for number in range(SEATS)]
        self._goes_on, self._error = True, None
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(computer, address))
        self._thread.start()

    def _run(self, computer, address):
        async def play():
            playing = asyncio.gather(
                *(p.play(address, lambda: self._goes_on) for p in self.players)
            )
            while not self._over.is_set() and not playing.done():
                await asyncio.sleep(0.02)
            playing.cancel()
            with suppress(asyncio.CancelledError):
                await playing

        try:
            computer.enter()
            asyncio.run(play())
        except Exception as error:
            self._error = error

    def until(self, condition):
        wait_for(lambda: self._error or condition())
        assert not self._error

    def play_at(self, laptop):
        """Returns when all are there, and have made some moves."""
        self.until(lambda: all(p.is_at(Address(laptop.ip)) for p in self.players))
        moves = len(self.players[0].moves)
        self.until(lambda: len(self.players[0].moves) > moves + 5)

    def finish_at(self, laptop, crashed=False):
        """Their logs and moves must be what that server has stored."""
        self.play_at(laptop)
        self._goes_on = False

        def at_rest():
            with history_in(laptop.folder) as history:
                last = history.db.execute(
                    "SELECT round, max(number) FROM journal GROUP BY table_id"
                )
                moving = any(round for round, _ in last)
            return not moving and not any(player.model.round for player in self.players)

        self.until(at_rest)
        self.close()
        check(laptop.folder, self.players, may_lose=2 if crashed else 0)

    def close(self):
        self._over.set()
        self._thread.join()


class Laptop:
    def __init__(self, switch, computer, ip, folder, start):
        self.computer, self.ip, self.folder, self._start = computer, ip, folder, start
        self._switch, self._port = switch, switch.plug(computer, ip)

    def run(self, *flags, program=SERVER):
        flags = ["--data", self.folder, "--no-download", *flags]
        self.server = self._start(*self.computer.prefix, *program, *flags)
        return self.server

    def admin(self, *words):
        return admin(self.folder, *words, prefix=self.computer.prefix)

    def invitation(self):
        return follow_flags(self.admin("standby").stdout)

    def follow(self, host, *flags):
        self.run(*host.invitation(), *flags).expect("with a live copy")
        host.server.expect("is the standby, and has a live copy")

    def hand_over(self):
        done = self.admin("hand-over")
        assert (done.returncode, self.server.wait()) == (0, 0), done.stdout + done.stderr

    def cable(self, state):
        self._switch.ip(f"link set {self._port} {'master bridge0' if state else 'nomaster'}")

    def neighbours(self):
        return run(*self.computer.prefix, "ip", "neigh").stdout

    def signal(self, number):
        self.server.process.send_signal(number)


@pytest.fixture
def party(start, tmp_path):
    """Guests who play at the first of three laptops."""
    if reason := why_no_namespaces():
        pytest.skip(reason)
    with ExitStack() as stack:
        switch, *computers = (stack.enter_context(closing(k())) for k in [Switch] + [Computer] * 4)
        laptops = [
            Laptop(switch, computer, f"192.0.2.{n}", tmp_path / f"laptop{n}", start)
            for n, computer in enumerate(computers, 1)
        ]
        laptops[0].run().expect("Ctrl-C stops")
        guests = stack.enter_context(closing(Guests(laptops.pop().computer, laptops[0].ip)))
        guests.play_at(laptops[0])
        yield guests, *laptops
        for laptop in laptops:
            assert "Traceback" not in getattr(getattr(laptop, "server", None), "output", "")


def test_the_party_moves_twice_and_home_again(party):
    guests, first, second, third = party
    for host, standby in ((first, second), (second, third)):
        standby.follow(host)
        guests.play_at(host)
        host.hand_over()
        guests.play_at(standby)

    # The first host knows only of the second, and recognises the third by its signed generations.
    assert first.run().wait() == 1
    assert f"now hosted at {third.ip}" in first.server.output
    first.follow(third)
    third.hand_over()
    guests.finish_at(first)


def test_the_host_falls_silent_and_later_returns(party):
    guests, host, standby, _ = party
    standby.follow(host)
    guests.play_at(host)
    host.cable(False)
    standby.server.expect("take over the party")
    assert not any(player.is_at(Address(standby.ip)) for player in guests.players)
    standby.server.type("y")
    guests.play_at(standby)

    host.cable(True)
    assert host.server.wait() == 1
    assert "stands down and keeps its data" in host.server.output
    host.run(*follow_flags(host.server.output)).expect("with a live copy")
    guests.finish_at(standby, crashed=True)


@pytest.mark.parametrize("how", ["killed", "unplugged"])
def test_a_standby_takes_over_unasked_and_the_old_host_cannot_start_again(party, how):
    guests, host, standby, _ = party
    standby.follow(host, "--take-over-after", 1)
    guests.play_at(host)
    host.cable(how == "killed")
    host.server.kill()
    guests.play_at(standby)
    host.cable(True)
    assert host.run().wait() == 1
    assert f"--follow {standby.ip} --code" in host.server.output
    guests.finish_at(standby, crashed=True)


@pytest.mark.parametrize("unasked", [False, True])
def test_the_standby_alone_loses_the_network(party, unasked):
    guests, host, standby, _ = party
    standby.follow(host, *["--take-over-after", 1] if unasked else [])
    standby.cable(False)
    standby.server.expect("has taken over" if unasked else "take over the party")
    host.server.expect("standby .* has gone")
    guests.play_at(host)
    standby.cable(True)
    standby.server.expect("with a live copy")
    standby.server.type("y")  # Too late: the question has been withdrawn.
    host.server.expect("has a live copy")
    guests.play_at(host)
    host.hand_over()
    guests.finish_at(standby)


def test_a_slow_standby_holds_up_nobody_and_starts_again_from_a_copy(party):
    guests, host, standby, _ = party
    standby.follow(host, "--take-over-after", 1)
    standby.signal(signal.SIGSTOP)
    guests.play_at(host)
    host.server.expect("standby .* has gone")
    guests.play_at(host)
    standby.signal(signal.SIGCONT)
    host.server.expect("has a live copy")
    host.hand_over()
    guests.finish_at(standby)


def test_a_standby_is_killed_and_started_again(party):
    guests, host, standby, _ = party
    command = host.invitation()
    standby.run(*command).expect("with a live copy")
    standby.server.kill()
    host.server.expect("standby .* has gone")
    assert host.admin("hand-over").returncode == 1
    standby.run()  # Even without --follow it is the standby.
    host.server.expect("has a live copy")
    host.hand_over()
    guests.play_at(standby)
    standby.server.kill()
    standby.run(*command)
    guests.finish_at(standby)


def test_a_standby_runs_out_of_disk(party):
    guests, host, standby, _ = party
    standby.folder.mkdir()
    # The mount ends with the program, as `ip netns exec` gives it mounts of its own.
    small = f'mount -t tmpfs -o size=600k none {standby.folder} && exec "$@"'
    standby.run(*host.invitation(), program=["sh", "-c", small, "sh", *SERVER])
    standby.server.expect("with a live copy")
    assert standby.server.wait() == 1
    assert "is full: free some space" in standby.server.output
    host.server.expect("standby .* has gone")
    guests.finish_at(host)


def test_a_standby_of_another_release_or_with_other_games_is_refused(party):
    guests, host, standby, other = party
    later = "from maumau_protocol.system import command_line; command_line.RELEASE = '9.0'\n"
    later += "from maumau_server.cli import main; raise SystemExit(main())"
    assert standby.run(*host.invitation(), program=[PYTHON, "-c", later]).wait() == 1
    assert "must be the host's release" in standby.server.output

    other.run().expect("Ctrl-C stops")
    other.signal(signal.SIGTERM)
    other.server.wait()

    def held():  # Rows and not bytes, which move when a killed server's log is taken in.
        with history_in(other.folder) as history:
            return list(history.db.iterdump()), (other.folder / "server.pem").read_bytes()

    before = held()
    assert other.run(*host.invitation()).wait() == 1
    assert "holds another server's games" in other.server.output
    assert held() == before
    guests.finish_at(host)


@pytest.mark.parametrize("fault", ["frozen", "unplugged", "firewall"])
def test_a_hand_over_that_fails_leaves_the_host_to_carry_on(party, fault):
    guests, host, standby, _ = party
    standby.follow(host)
    faults = {
        "frozen": (lambda: standby.signal(signal.SIGSTOP), lambda: standby.signal(signal.SIGCONT)),
        "unplugged": (lambda: standby.cable(False), lambda: standby.cable(True)),
        "firewall": (
            lambda: standby.computer.ip("rule add ipproto tcp sport 6286 blackhole"),
            lambda: None,
        ),
    }
    begin, end = faults[fault]
    begin()
    assert host.admin("hand-over").returncode == 1
    guests.play_at(host)
    end()
    host.server.expect("Players could not reach the standby")
    guests.finish_at(host)
    assert "has taken over" not in standby.server.output


def test_a_cut_link_to_a_host_with_two_addresses_does_not_end_its_party(party):
    guests, host, standby, _ = party
    hosts = standby.folder.with_name("hosts")
    hosts.write_text(f"{host.ip} kitchen\n192.0.2.77 kitchen\n")
    named = ["sh", "-c", f'mount --bind {hosts} /etc/hosts && exec "$@"', "sh", *SERVER]
    flags = "--follow", "kitchen", *host.invitation()[2:], "--take-over-after", 1
    standby.run(*flags, program=named).expect("with a live copy")
    standby.computer.ip("route add unreachable 192.0.2.0/25")
    standby.server.expect("has taken over")
    host.server.expect("standby .* has gone")
    standby.computer.ip("route del unreachable 192.0.2.0/25")
    standby.server.expect("its standby again")
    host.server.expect("has a live copy")
    guests.finish_at(host)


def test_guests_do_not_follow_a_standby_that_has_fallen_behind(party):
    guests, host, standby, _ = party
    standby.follow(host, "--take-over-after", 1)
    standby.cable(False)
    standby.server.expect("has taken over")
    host.server.expect("standby .* has gone")
    guests.play_at(host)
    host.server.kill()
    standby.computer.ip("neigh flush all")
    standby.cable(True)
    guests.until(lambda: "192.0.2.4" in standby.neighbours())  # They have found it, and look at it.
    host.run().expect("Ctrl-C stops")
    standby.server.expect("its standby again")
    guests.finish_at(host)


def test_a_party_with_a_password_moves_and_comes_back_with_no_question(start, tmp_path):
    if reason := why_no_namespaces():
        pytest.skip(reason)
    with ExitStack() as stack:
        switch, *computers = (stack.enter_context(closing(k())) for k in [Switch] + [Computer] * 3)
        first, second, third = (
            Laptop(switch, computer, f"192.0.2.{n}", tmp_path / f"laptop{n}", start)
            for n, computer in enumerate(computers, 1)
        )
        first.run("--password", "Käse im Keller", "--turn-seconds", 0).expect("Ctrl-C stops")
        guests = []
        for laptop, name in ((third, "Cy"), (first, "Ann"), (second, "Bo")):
            flags = ["--plain", "--name", name, "--data", tmp_path / name]
            program = [*laptop.computer.prefix, *CLIENT, first.ip, *flags]
            guests.append(start(*program, MAUMAU_PASSWORD="Käse im Keller"))
            guests[-1].expect("Table Main")
        guests[0].type("start")
        hands = [guest.expect("Your hand.*")[0] for guest in guests]

        def all_are_back():
            for guest, hand in zip(guests, hands, strict=True):
                guest.expect("Connected again")
                guest.expect("You are back")
                guest.type("hand")
                assert guest.expect("Your hand.*")[0] == hand

        second.follow(first)
        first.hand_over()
        all_are_back()
        first.run(*follow_flags(first.server.output))
        second.server.expect("has a live copy")
        second.hand_over()
        all_are_back()
        second.run(*follow_flags(second.server.output))
        first.server.expect("has a live copy")
        assert (first.admin("dismiss").returncode, second.server.wait()) == (0, 1)
        for guest in guests:
            guest.expect("There is no standby now")
        first.server.kill()
        second.run().type("y")
        second.server.expect("open on port")
        first.run().expect("asked for the password")
        all_are_back()
        assert second.server.wait() == 1
        assert not any("yes or no" in guest.output for guest in guests)
