import errno
import logging
from pathlib import Path
from types import SimpleNamespace

import pytest

from maumau_protocol import replies, requests
from maumau_server.network.limits import BEAT_SECONDS
from maumau_server.saved_format import Arrived, JournalEntry, SavedParty
from maumau_server.store.errors import Damage, StoreError
from maumau_server.store.saver import RETRY_SECONDS, Saver
from maumau_server.store.store import Store
from tests.support.network import Raw, in_fake_time, serving
from tests.support.party import Party, some_move
from tests.support.stores import ANN, BO, finished, mid_round

FULL = OSError(errno.ENOSPC, "No space left on device")


def test_a_bug_in_a_commit_is_reported_as_one_and_costs_only_its_table(monkeypatch):
    party = Party()
    party.may_crash, core = True, party.core
    saver = Saver(party.store, core.everything, core.set_saving, core.could_not_save)
    party.commit = lambda changes: saver.save(changes, party.now)
    ann, bo = party.guest("Ann"), party.guest("Bo", requests.Join("Attic", create=True))
    attic, write = core.tables.named("Attic").state.id, party.store._write

    def planted(change):
        if isinstance(change, JournalEntry) and change.table == attic:
            raise KeyError("planted")
        write(change)

    monkeypatch.setattr(party.store, "_write", planted)
    bo.send(requests.Say("hello"))
    ann.send(requests.Say("still here"))
    assert [type(crash.error) for crash in party.crashes] == [KeyError]
    assert (core.saving, bo.last(replies.Notice).code) == (True, "table_crashed")
    [saved] = party.store.load().tables
    assert saved.journal[-1].events[-1].text == "still here"


@in_fake_time
async def test_on_a_full_disk_play_goes_on_and_saving_catches_up(tmp_path, caplog):
    store = Store(tmp_path)
    async with serving(store, bots=("casual",)) as server:
        ann = await Raw.open(server.address, "Ann")
        await ann.until(replies.Update)
        (pages,) = store.db.execute("PRAGMA page_count").fetchone()
        store.db.execute(f"PRAGMA max_page_count = {pages}")
        while ann.model.table.finished < 12:
            if ann.model.legal or not ann.model.round:
                ann.send(some_move(ann.model) if ann.model.legal else requests.Start())
            await ann.until(replies.Update)
        assert not ann.model.saving
        assert caplog.text.count("is full: free some space") == 1
        bo = await Raw.open(server.address, "Bo", join=None)
        assert not (await bo.until(replies.Welcome)).saving

        store.db.execute("PRAGMA max_page_count = 100000")
        since = server.clock()
        await ann.until(replies.Notice, lambda _: ann.model.saving)
        assert server.clock() - since <= RETRY_SECONDS + BEAT_SECONDS
        assert len(store.rounds(None, 99)) == store.load().tables[0].table.finished == 12


class Outage:
    """A party whose store fails until the test says otherwise."""

    def __init__(self):
        self.party, self.ann = mid_round(None)
        self.error, self.told, store = None, [], self.party.store
        flaky = SimpleNamespace(commit=self._commit, path=store.path)
        self.saver = Saver(
            flaky, self.party.core.everything, self.told.append, self.party.core.could_not_save
        )
        self.party.commit = lambda changes: self.saver.save(changes, self.party.now)

    def _commit(self, changes, afresh):
        if self.error:
            raise self.error
        self.party.store.commit(changes, afresh)

    def fail(self, error):
        self.error = error
        self.party.finish_round()


def test_catching_up_leaves_no_stale_table_or_move():
    outage = Outage()
    party = outage.party
    bo = party.guest("Bo", requests.Join("Attic", create=True))
    bo.send(requests.AddBot())
    bo.send(requests.Start())
    party.play_until(lambda: party.core.tables.named("Attic").running.round.actions)
    outage.error = FULL
    bo.send(requests.Leave())
    outage.fail(FULL)
    outage.error = None
    outage.saver.retry(party.now + RETRY_SECONDS)
    assert outage.told == [False, True]
    assert [loaded.table.name for loaded in party.store.load().tables] == ["Main"]
    assert party.store.db.execute("SELECT table_id, round FROM journal").fetchall() == [
        (party.table.state.id, 0)
    ]


def test_stopping_makes_a_last_try_and_else_says_what_is_lost():
    outage = Outage()
    outage.fail(FULL)
    with pytest.raises(StoreError, match=r"Not saved: 1 finished rounds.* is full"):
        outage.saver.finish()
    outage.error = None
    outage.saver.finish()
    assert len(outage.party.store.rounds(None, 9)) == 2


def test_no_fault_in_saving_stops_the_table():
    outage = Outage()
    outage.fail(TypeError("anything at all"))
    assert (outage.ann.model.table.finished, outage.told) == (2, [False])


def test_damage_found_later_is_named_and_the_file_left_alone(caplog):
    outage = Outage()
    outage.fail(Damage("a page is zeroed"))
    outage.error = None
    outage.saver.retry(outage.party.now + 100)
    with pytest.raises(StoreError, match="is damaged"):
        outage.saver.finish()
    assert "move it" in caplog.text
    assert len(outage.party.store.rounds(None, 9)) == 1


class Disk:
    """A saver without a party, and what it has committed."""

    def __init__(self):
        self.full, self.commits, self.told = True, [], []
        store = SimpleNamespace(commit=self._commit, path=Path("server.db"))
        self.saver = Saver(store, lambda: [SavedParty("live")], self.told.append, None)

    def _commit(self, changes, afresh):
        if self.full:
            raise FULL
        self.commits.append((changes, afresh))


def test_only_history_is_queued_and_it_is_tried_again_every_five_seconds(caplog):
    disk, round = Disk(), finished(1, ANN, BO)
    changes = [SavedParty("stale"), Arrived(ANN.player, "192.0.2.1"), round]
    assert disk.saver.save(changes, 100) == changes
    disk.saver.retry(105)
    disk.full = False
    disk.saver.retry(109.9)
    assert (disk.commits, disk.told) == ([], [False])
    with caplog.at_level(logging.INFO):
        disk.saver.retry(110)
    assert (disk.commits, disk.told) == ([([round, SavedParty("live")], True)], [False, True])
    assert [record.levelname for record in caplog.records] == ["WARNING", "INFO"]


def test_a_second_outage_starts_from_nothing():
    disk = Disk()
    disk.saver.save([finished(1, ANN, BO)], 0)
    disk.full = False
    disk.saver.retry(5)
    disk.saver.retry(100)
    disk.saver.finish()
    assert (len(disk.commits), disk.saver.unsaved()) == (1, [])
    disk.full = True
    disk.saver.save([], 200)
    assert disk.saver.unsaved() == [SavedParty("live")]
    with pytest.raises(StoreError, match=r"\b0 finished"):
        disk.saver.finish()


def test_past_the_limit_the_oldest_rounds_are_lost_and_counted(monkeypatch, caplog):
    monkeypatch.setattr("maumau_server.store.saver._ROUNDS_KEPT", 2)
    disk, rounds = Disk(), [finished(n, ANN, BO) for n in range(5)]
    disk.saver.save(rounds, 0)
    disk.full = False
    disk.saver.finish()
    assert (disk.commits[0][0][:-1], caplog.records[-1].args) == (rounds[3:], (3,))
