"""A standby beside its host on loopback. tests/test_standby_on_lan.py has the network's faults."""

import asyncio
import json
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from maumau_client.model import Model
from maumau_protocol import Address, Link, LinkError, replies, requests
from maumau_protocol.link.channel import Channel
from maumau_server.saved_format import Closed, PartyBegan
from maumau_server.standby.follow_code import new_code, parse_code, proof
from maumau_server.standby.messages import THIS_RELEASE, Follow
from maumau_server.store.errors import StoreError
from maumau_server.store.replica import Replica
from maumau_server.store.store import Store
from tests.support.network import Raw, next_of
from tests.support.party import SIT, some_move
from tests.support.programs import PATIENCE, SERVER, interrupt, run
from tests.support.standby import admin, follow_flags, start_standby

OWN = ["--bind", "127.0.0.1", "--port", 0]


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
            assert (str(link.address), link.fingerprint) == (standby.address, fingerprint)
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
    assert "is the standby: to replace it" in refusal(*flags)
    start_standby(tmp_path / "server", tmp_path / "b", start=start)
    assert first.wait() == 1
    assert "Another standby has taken" in first.output
    assert "The code is wrong" in refusal(*flags)
    assert not (tmp_path / "c" / "server.pem").exists()


def test_the_right_code_is_of_no_use_in_the_clear_or_through_a_go_between(serve, tmp_path):
    address = Address.parse(serve().address)
    code = follow_flags(admin(tmp_path / "server", "standby").stdout)[-1]

    async def answers():
        channel, clear = await Channel.open(address), await Raw.open(address)
        for key, send in (("another key", channel.send), (channel.key, clear.send)):
            send(Follow(THIS_RELEASE, proof(code, "standby", key), "1", "Spy", 1, ()))
        with closing(channel):
            return (await channel.receive_plain())["text"], await clear.reader.read()

    through, in_clear = in_real_time(answers())
    assert "The code is wrong" in through
    assert b"must encrypt" in in_clear and b"KEY" not in in_clear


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


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's file sizes")
def test_a_host_that_cannot_save_hands_over_what_it_could_not(serve, start, tmp_path):
    import resource

    host = serve("--bots", 1, "--bot-delay", 0)
    start_standby(tmp_path / "server", tmp_path / "b", start=start)
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (1, 1))

    async def play():
        model = Model()
        async with Link(host.address, "Ann", join=SIT) as link:
            await at_my_turn(link, model)
            cards = model.hand.cards
            host.type("hand-over")
            await until(link, model, lambda m: isinstance(m, replies.Welcome))
            await until(link, model, lambda m: isinstance(m, replies.Update))
            assert model.hand.cards == cards

    in_real_time(play())
    assert host.wait() == 0
    assert "Saving has stopped" in host.output


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("--follow pc", "needs a --code"),
        ("--follow pc --code 1234", "needs a --code"),
        ("--follow pc:x --code 1234", "not a HOST"),
        ("--take-over-after 5", "go with --follow"),
        ("--follow pc --no-save", "cannot go with --no-save"),
    ],
)
def test_a_bad_flag_gets_one_sentence(command, words, says):
    code, _, complaint = command(*words.split())
    assert (code, complaint.count("\n")) == (2, 1)
    assert says in complaint


def test_a_host_that_is_not_there_gets_one_sentence(serve, tmp_path):
    host = serve()
    host.kill()
    done = run(*SERVER, *OWN, "--data", tmp_path, "--follow", host.address, "--code", new_code())
    assert done.stderr == f"Cannot follow {host.address}: no server listens there.\n"


def test_a_code_as_people_copy_it():
    assert parse_code(" 0abc defg–hjk1\u200b MNPQ") == parse_code("OABC-DEFG-HJKl-MNPQ")
    assert new_code() != new_code()


def test_a_spoiled_role_file_is_named(command, tmp_path):
    (tmp_path / "standby.json").write_text("[]")
    code, _, complaint = command(*OWN, "--data", tmp_path)
    assert (code, "standby.json (it is damaged)" in complaint) == (1, True)


@pytest.fixture
def copied(tmp_path):
    """A store whose snapshot was taken before its last commit, and the replica of that."""
    with closing(Store(tmp_path / "a")) as store, closing(Replica(tmp_path / "b")) as replica:
        store.commit([PartyBegan("Before")])
        read_copy, commits = store.snapshot(), []
        store.on_commit = commits.append
        store.commit([PartyBegan("After"), Closed(1)])
        with replica.receiving() as write:
            write(read_copy())
        replica.use_received()
        yield store, replica, commits


def test_a_copy_and_the_commits_since_give_the_same_database(copied):
    store, replica, commits = copied
    for statements in commits:
        replica.apply(statements)
    with closing(sqlite3.connect(replica.path)) as db:
        assert list(db.iterdump()) == list(store.db.iterdump())


def test_a_host_can_change_only_rows_on_its_standby(copied, tmp_path):
    _, replica, _ = copied
    with pytest.raises(StoreError, match="not authorized"):
        replica.apply([("ATTACH ? AS other", [str(tmp_path / "other.db")])])
    assert not (tmp_path / "other.db").exists()


def test_a_dismissed_standby_has_neither_a_code_nor_the_organisers_key(serve, start, tmp_path):
    serve()
    folder = tmp_path / "server"
    flags = follow_flags(admin(folder, "standby").stdout)
    standby = start(*SERVER, *OWN, "--data", tmp_path / "b", *flags)
    standby.expect("with a live copy")
    shutil.copy(folder / "organiser.json", tmp_path / "b")
    assert admin(folder, "dismiss").returncode == 0
    assert standby.wait() == 1 and "dismissed" in standby.output
    assert "The code is wrong" in run(*SERVER, *OWN, "--data", tmp_path / "c", *flags).stderr
    assert "not the key" in admin(tmp_path / "b", "who").stderr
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


def test_a_spoiled_address_in_the_role_file_is_named(tmp_path):
    (tmp_path / "standby.json").write_text('{"format": 1, "peer": "a b", "peer_seen": 9999999999}')
    assert "standby.json (it is damaged)" in run(*SERVER, *OWN, "--data", tmp_path).stderr
