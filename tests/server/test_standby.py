"""A standby beside its host on loopback. tests/test_standby_on_lan.py has the network's faults."""

import asyncio
import json
import sys
from contextlib import closing

import pytest

from maumau_client.state.model import Model
from maumau_protocol import Address, Link, LinkError, Offline, replies, requests
from maumau_protocol.link.channel import Channel
from maumau_protocol.link.proof import proofs
from maumau_server.standby.stream import THIS_RELEASE, Follow, new_code
from tests.support.network import Raw, next_of
from tests.support.party import SIT, some_move
from tests.support.programs import CLIENT, PATIENCE, SERVER, interrupt, run
from tests.support.standby import admin, follow_flags, start_standby

OWN = ["--bind", "127.0.0.1", "--port", 0]
pytestmark = pytest.mark.slow


def in_real_time(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE))


async def until(link, model, condition):
    async for message in link:
        model.apply(message, 0)
        if condition(message):
            return message
    return None


async def at_my_turn(link, model):
    await until(link, model, lambda _: model.table)
    link.send(requests.Start())
    await until(link, model, lambda _: model.legal)


def test_everything_moves_with_the_party(serve, start, tmp_path):
    flags = "--bots 1 --bot-delay 0 --password pizza --hints --rule hand_size=7 --turn-seconds 100"
    host, folder = serve(*flags.split()), tmp_path / "server"

    async def play():
        model = Model()
        async with Link(host.address, "Ann", join=SIT, password="pizza") as link:
            await at_my_turn(link, model)
            async with Link(host.address, "Pest", password="pizza"):
                await asyncio.to_thread(admin, folder, "ban", "Pest")
            standby = await asyncio.to_thread(start_standby, folder, tmp_path / "b", start=start)
            told = await next_of(link, replies.Standby)
            assert told.name and told.addresses == (standby.address,)
            with pytest.raises(LinkError, match=f"The party is at {host.address}"):
                await Link(standby.address, "Bo").__aenter__()

            before, fingerprint = (model.hand.cards, model.round), link.fingerprint
            await asyncio.to_thread(host.expect, "has a live copy")
            assert (await asyncio.to_thread(admin, folder, "hand-over")).returncode == 0
            welcome = await until(link, model, lambda m: isinstance(m, replies.Welcome))
            await until(link, model, lambda m: isinstance(m, replies.Update))
            assert (welcome.generation, welcome.hints) == (1, True)
            assert str(link.address) == standby.address and link.fingerprint != fingerprint
            assert (model.hand.cards, model.round.decision) == (before[0], before[1].decision)
            assert model.round.ms < before[1].ms - 100
            with pytest.raises(LinkError, match="password is wrong"):
                await Link(standby.address, "Bo", password="pasta").__aenter__()

    in_real_time(play())
    assert host.wait() == 0
    assert "Pest" in admin(tmp_path / "b", "who").stdout


def test_after_a_crash_an_old_move_answers_no_decision(serve, start, tmp_path):
    host = serve("--bots", 1, "--bot-delay", 0)
    standby = start_standby(tmp_path / "server", tmp_path / "b", start=start)

    async def play():
        model = Model()
        async with Link(host.address, "Ann", join=SIT) as link:
            await at_my_turn(link, model)
            cards, move = model.hand.cards, some_move(model)
            host.kill()
            await asyncio.to_thread(standby.expect, "take over the party")
            standby.type("Y")
            await until(link, model, lambda m: isinstance(m, replies.Update))
            assert model.hand.cards == cards
            link.send(move)
            assert (await next_of(link, replies.Refused)).code == "stale"

    in_real_time(play())


def test_a_host_that_restarts_keeps_its_standby(serve, start, tmp_path):
    host = serve()
    standby = start_standby(tmp_path / "server", tmp_path / "b", start=start)
    host.kill()
    standby.expect("is silent")
    serve(port=host.port).expect("has a live copy")


def test_only_the_newest_code_replaces_a_standby(serve, start, tmp_path):
    serve()
    flags = follow_flags(admin(tmp_path / "server", "standby").stdout)

    def refusal(*flags):
        refused = run(*SERVER, *OWN, "--data", tmp_path / "c", *flags)
        assert refused.returncode == 1
        return refused.stderr

    assert "The code is wrong" in refusal(*flags[:-1], new_code())
    first = start(*SERVER, *OWN, "--data", tmp_path / "a", *flags)
    first.expect("with a live copy")
    assert "used up" in refusal(*flags)
    start_standby(tmp_path / "server", tmp_path / "b", start=start)
    assert first.wait() == 1
    assert "Another standby has taken" in first.output
    assert "The code is wrong" in refusal(*flags)


def test_the_right_code_is_of_no_use_in_the_clear_or_through_a_go_between(serve, tmp_path):
    address = Address.parse(serve().address)
    code = follow_flags(admin(tmp_path / "server", "standby").stdout)[-1]

    async def answers():
        channel, clear = await Channel.open(address), await Raw.open(address)
        for key, send in (("00" * 32, channel.send), (channel.key, clear.send)):
            send(Follow(THIS_RELEASE, (await proofs(code, key)).client, "1", "Spy", 1, ()))
        with closing(channel):
            return (await channel.receive_plain())["text"], await clear.reader.read()

    through, in_clear = in_real_time(answers())
    assert "The code is wrong" in through
    assert b"rejected" in in_clear and b"accepted" not in in_clear


def test_a_client_can_run_both_as_its_children(start, tmp_path):
    def news(child):
        return json.loads(child.expect(r"^\{.*")[0])

    host = start(*SERVER, *OWN, "--child", "--no-discovery", "--data", tmp_path / "a")
    assert "port" in news(host)
    host.type("hand-over")
    assert news(host) == {"standby": "hand_over_failed"}
    *flags, _, code = follow_flags(admin(tmp_path / "a", "standby").stdout)
    guest = start(*SERVER, *OWN, "--child", "--data", tmp_path / "b", *flags, MAUMAU_CODE=code)
    assert ("port" in news(guest), news(guest)) == (True, {"standby": "following"})
    host.expect("has a live copy")
    host.type("hand-over")
    assert "port" in news(guest)
    assert (news(guest), news(host)) == ({"standby": "hosting"}, {"standby": "moved"})
    assert host.wait() == 0


@pytest.mark.parametrize("moves", [True, False])
def test_ctrl_c_offers_to_hand_over(terminal, start, tmp_path, moves):
    host = terminal(*SERVER, *OWN, "--no-discovery", "--data", tmp_path / "a", size=(120, 40))
    host.expect("Ctrl-C stops")
    standby = start_standby(tmp_path / "a", tmp_path / "b", start=start)
    host.expect("has a live copy")
    interrupt(host.client_pid())  # The key would end the shell around it too.
    host.expect(r"Hand the party over to .* \[Y/n\]")
    host.press(*["Enter"] if moves else ["n", "Enter"])
    host.expect("exit code 0")
    standby.expect("has taken over" if moves else "is silent")


def test_a_host_that_is_not_there_gets_one_sentence(serve, tmp_path):
    host = serve()
    host.kill()
    done = run(*SERVER, *OWN, "--data", tmp_path, "--follow", host.address, "--code", new_code())
    assert done.stderr == f"Cannot follow {host.address}: no server listens there.\n"


def test_a_dismissed_standby_has_neither_a_code_nor_the_organisers_key(serve, start, tmp_path):
    serve()
    folder = tmp_path / "server"
    flags = follow_flags(admin(folder, "standby").stdout)
    standby = start(*SERVER, *OWN, "--data", tmp_path / "b", *flags)
    standby.expect("with a live copy")
    assert admin(folder, "dismiss").returncode == 0
    assert standby.wait() == 1 and "dismissed" in standby.output
    assert "The code is wrong" in run(*SERVER, *OWN, "--data", tmp_path / "c", *flags).stderr
    key = json.loads((folder / "organiser.json").read_bytes())["key"]
    copy = b"".join(path.read_bytes() for path in (tmp_path / "b").iterdir())
    assert key.encode() not in copy and (folder / "server.pem").read_bytes()[40:90] not in copy
    assert "There is no standby" in admin(folder, "dismiss").stderr


def test_a_ban_voids_that_guests_code(serve, tmp_path):
    host, folder = serve(), tmp_path / "server"

    async def code_of_a_pest():
        async with Link(host.address, "Pest") as link:
            await asyncio.to_thread(admin, folder, "standby", "Pest")
            return (await next_of(link, replies.StandbyCode)).code

    flags = "--follow", host.address, "--code", in_real_time(code_of_a_pest())
    admin(folder, "ban", "Pest")
    assert "The code is wrong" in run(*SERVER, *OWN, "--data", tmp_path / "c", *flags).stderr


def play_rounds(server, count, tmp_path, *flags):
    autoplay = [
        *CLIENT,
        server.address,
        "--data",
        tmp_path / "client",
        "--autoplay",
        "--name",
        "Ann",
    ]
    done = run(*autoplay, "--rounds", count, *flags)
    assert done.returncode == 0, done.stderr


def rounds_in(folder):
    return set(run(*SERVER, "export", "--data", folder).stdout.splitlines())


def stop(server):
    server.interrupt()
    assert server.wait() == 0


QUICK = "--bots", 1, "--bot-delay", 0


@pytest.fixture
def again(start, tmp_path):
    """Starts a folder with no flags of the party's."""

    def again(name, port=0):
        return start(*SERVER, *OWN, "--no-discovery", "--data", tmp_path / name, "--port", port)

    return again


def test_a_stopped_standby_asks_and_then_has_the_partys_password_and_rules(
    serve, start, again, tmp_path
):
    host = serve(*QUICK, "--password", "pizza", "--preset", "pesten")
    standby = start_standby(tmp_path / "server", tmp_path / "b", start=start)
    play_rounds(host, 1, tmp_path, "--password", "pizza")
    stop(standby)
    play_rounds(host, 2, tmp_path, "--password", "pizza")
    host.kill()
    standby = again("b")
    standby.expect(r"is silent. The copy here is less than a minute old \(rounds: [12]\)")
    assert "open on port" not in standby.output
    standby.type("y")
    standby.expect("(?i)with pesten rules")
    standby.expect("asked for the password. It came with the party")
    stop(standby)
    again("b").expect("asked for the password")


def test_no_round_is_erased_when_both_computers_have_hosted(serve, start, again, tmp_path):
    a, folder = serve(*QUICK), tmp_path / "server"
    b = start_standby(folder, tmp_path / "b", start=start)
    a.expect("has a live copy")
    a.type("hand-over")
    assert a.wait() == 0
    play_rounds(b, 2, tmp_path)
    stop(b)
    refused = run(*SERVER, *OWN, "--data", folder)
    assert refused.returncode == 1 and "Saved games resume" not in refused.stdout
    assert f"has moved to {b.address}. To fetch its later rounds" in refused.stdout
    assert follow_flags(refused.stdout)
    a = serve(*QUICK, port=a.port, start=lambda *command: said_yes(start(*command)))
    play_rounds(a, 2, tmp_path / "other")
    only_at_b = rounds_in(tmp_path / "b")
    b = again("b")
    assert b.wait() == 1 and "stands down" in b.output
    start(*SERVER, *OWN, "--data", tmp_path / "b", *follow_flags(b.output)).expect(
        "with a live copy"
    )
    (kept,) = (tmp_path / "b").glob("kept-*")
    assert rounds_in(kept) == only_at_b and len(only_at_b) >= 2
    assert not only_at_b & rounds_in(folder)


def said_yes(server):
    server.type("y")
    return server


def test_a_dismissed_standby_that_hosts_while_the_host_restarts_gets_no_guest(
    serve, start, again, tmp_path
):
    host = serve()
    standby = start_standby(tmp_path / "server", tmp_path / "b", start=start)

    async def stay():
        async with Link(host.address, "Ann") as link:
            await next_of(link, replies.Standby)
            await asyncio.to_thread(admin, tmp_path / "server", "dismiss")
            assert (await next_of(link, replies.Standby)).key is None
            await asyncio.to_thread(standby.wait)
            host.kill()
            former = said_yes(again("b", standby.port))
            await asyncio.to_thread(former.expect, "open on port")
            await asyncio.to_thread(serve, port=host.port)
            await next_of(link, replies.Welcome)
            assert str(link.address) == host.address
            assert await asyncio.to_thread(former.wait) == 1
            assert "been dismissed" in former.output and "Ann" not in former.output

    in_real_time(stay())


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's file sizes")
@pytest.mark.parametrize("full_first", [True, False])
@pytest.mark.parametrize("end", ["crash", "hand-over"])
def test_a_host_whose_disk_is_full(serve, start, again, tmp_path, full_first, end):
    import resource

    def follow():
        standby = start_standby(tmp_path / "server", tmp_path / "b", start=start)
        host.expect("has a live copy")
        return standby

    host = serve(*QUICK)
    standby = None if full_first else follow()
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (1, 1))
    play_rounds(host, 3, tmp_path)
    standby = standby or follow()
    if end == "crash":
        host.kill()
        standby.expect("is silent")
        standby.type("y")
    else:
        host.type("hand-over")
        assert host.wait() == 0
    standby.expect("has taken over")
    assert "Saving has stopped" in host.output and not rounds_in(tmp_path / "server")
    assert len(rounds_in(tmp_path / "b")) >= 3
    old = run(*SERVER, *OWN, "--no-discovery", "--data", tmp_path / "server")
    assert old.returncode == 1 and "open on port" not in old.stdout


@pytest.mark.parametrize("ends", [True, False])
def test_ctrl_c_offers_to_end_the_party_and_then_says_goodbye(terminal, tmp_path, ends):
    host = terminal(
        *SERVER, *OWN, *QUICK, "--no-discovery", "--data", tmp_path / "a", size=(140, 40)
    )
    host.address = f"127.0.0.1:{host.expect('open on port ([0-9]+)')[1]}"
    play_rounds(host, 1, tmp_path)

    async def watch():
        async with Link(host.address, "Bo") as link:
            interrupt(host.client_pid())
            await asyncio.to_thread(host.expect, r"End the party first.*\[Y/n\]")
            host.press(*["Enter"] if ends else ["n", "Enter"])
            last = await next_of(link, replies.Results | Offline)
            if ends:
                assert last.finale
                last = await next_of(link, Offline)
            assert last.code == ("ended" if ends else "shutdown")

    in_real_time(watch())
    host.expect("exit code 0")


def test_ctrl_c_and_enter_keep_a_running_round(terminal, tmp_path):
    host = terminal(
        *SERVER, *OWN, *QUICK, "--no-discovery", "--data", tmp_path / "a", size=(160, 40)
    )
    host.address = f"127.0.0.1:{host.expect('open on port ([0-9]+)')[1]}"
    play_rounds(host, 1, tmp_path)

    async def play():
        async with Link(host.address, "Bo", join=requests.Join("Side", create=True)) as link:
            await next_of(link, replies.Update)
            link.send(requests.AddBot())
            link.send(requests.Start())
            while not (await next_of(link, replies.Update)).round:
                pass
            interrupt(host.client_pid())
            await asyncio.to_thread(host.expect, r"running games.*\[y/N\]")
            host.press("Enter")
            assert (await next_of(link, replies.Results | Offline)).code == "shutdown"

    in_real_time(play())
    host.expect("exit code 0")


def test_a_standby_stops_with_a_party_that_has_ended(serve, start, tmp_path):
    host = serve(*QUICK)
    standby = start_standby(
        tmp_path / "server", tmp_path / "b", "--take-over-after", 0, start=start
    )
    play_rounds(host, 1, tmp_path)
    assert admin(tmp_path / "server", "end", "--yes").returncode == 0
    stop(host)
    assert standby.wait() == 0 and "The party is over" in standby.output
    assert rounds_in(tmp_path / "b") == rounds_in(tmp_path / "server") != set()


def handed_over(serve, start, tmp_path, *flags):
    host = serve(*flags)
    standby = start_standby(tmp_path / "server", tmp_path / "b", start=start)
    standby.type("pause")  # Before it hosts, so it must not count later.
    host.expect("has a live copy")
    assert admin(tmp_path / "server", "hand-over").returncode == 0 and host.wait() == 0
    standby.expect("Ctrl-C stops")
    return standby


def test_each_flag_changes_only_its_own_setting_of_a_party_that_has_moved(serve, start, tmp_path):
    flags = "--preset prsi --bots 2 --tournament-format league --password pizza --hints"
    standby = handed_over(serve, start, tmp_path, *flags.split())
    stop(standby)
    flags = "--turn-seconds", 30, "--tournament-format", "knockout", "--password", ""
    again = start(*standby.process.args, *flags)

    async def look(port):
        model = Model()
        async with Link(f"127.0.0.1:{port}", "Ann", join=SIT) as link:
            await until(link, model, lambda _: model.table)
        return model

    model = in_real_time(look(again.expect("open on port ([0-9]+)")[1]))
    assert (model.rules.preset(), model.table.settings.turn_seconds) == ("prsi", 30)
    assert len(model.table.seats) == 3 and model.welcome.hints
    assert model.party.tournament_format == "knockout" and not model.party.paused


def test_the_same_command_resumes_after_a_later_standby(serve, start, tmp_path):
    standby = handed_over(serve, start, tmp_path)
    start_standby(tmp_path / "b", tmp_path / "c", start=start)
    assert admin(tmp_path / "b", "dismiss").returncode == 0
    stop(standby)
    start(*standby.process.args).expect("Ctrl-C stops")
