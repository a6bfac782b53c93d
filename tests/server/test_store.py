import errno
import json
import sqlite3
import stat
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from maumau_protocol import replies, requests
from maumau_server.network.limits import BEAT_SECONDS
from maumau_server.room.history import leaderboard
from maumau_server.saved_format import Player
from maumau_server.store import migrations
from maumau_server.store.errors import Damage, StoreError
from maumau_server.store.opening import uri_of
from maumau_server.store.saver import RETRY_SECONDS, Saver
from maumau_server.store.store import Store
from tests.support.network import Raw, in_fake_time, serving
from tests.support.party import Party, some_move


def mid_round(store):
    party = Party(bots=["casual"], store=store)
    ann = party.guest("Ann")
    ann.send(requests.Start())
    party.finish_round()
    ann.send(requests.Start())
    party.play_until(lambda: len(party.table.running.round.actions) > 3)
    return party, ann


@pytest.fixture
def folder(tmp_path):
    """With one round finished and one in progress."""
    with closing(Store(tmp_path / "data")) as store:
        mid_round(store)
    return tmp_path / "data"


def test_tokens_are_hashed_and_the_files_private(tmp_path):
    with closing(Store(tmp_path / "data")) as store:
        _, ann = mid_round(store)
        files = list((tmp_path / "data").iterdir())
        assert len(files) == 4
        assert not any(ann.token.encode() in file.read_bytes() for file in files)
        if sys.platform != "win32":
            modes = [stat.S_IMODE(path.stat().st_mode) for path in [tmp_path / "data", *files]]
            assert modes == [0o700, *[0o600] * 4]


def test_a_second_server_on_the_same_data_is_refused(folder):
    with closing(Store(folder)), pytest.raises(StoreError, match=r"Another .* its own --data"):
        Store(folder)
    Store(folder).close()


def sql(script):
    def change(path):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)

    return change


def zero_the_page_of(table):
    def change(path):
        with closing(sqlite3.connect(path)) as db:
            (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
        with path.open("r+b") as file:
            file.seek(4096 * (page[0] - 1))
            file.write(bytes(4096))

    return change


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda path: path.write_bytes(b"Dear diary" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (sql("PRAGMA application_id = 7"), "not a Mau-Mau database"),
        (lambda path: path.write_bytes(path.read_bytes()[:-3000]), "damaged"),
        (zero_the_page_of("scores"), "damaged"),
        (zero_the_page_of("rounds"), "damaged"),
        (sql("DELETE FROM meta"), "damaged"),
        (sql("PRAGMA user_version = 99"), "newer release"),
    ],
    ids=range(8),
)
def test_a_damaged_or_newer_database_is_left_untouched(folder, command, spoil, says):
    spoil(folder / "server.db")
    before = (folder / "server.db").read_bytes()
    code, _, complaint = command("--bind", "127.0.0.1", "--port", 0, "--data", folder)
    assert (code, complaint.count("\n")) == (1, 1)
    assert says in complaint
    assert "--data" in complaint
    assert (folder / "server.db").read_bytes() == before
    assert command("export", "--data", folder) == (1, "", complaint)


@pytest.mark.parametrize(
    ("spoil", "has_a_record"),
    [
        (
            "UPDATE tables SET state = x'c1' WHERE instr(state, CAST('Main' AS BLOB))",
            False,
        ),
        (
            "UPDATE tables SET state = 7 WHERE instr(state, CAST('Main' AS BLOB))",
            False,
        ),
        (
            "INSERT INTO journal SELECT table_id, max(number) + 1, round, at, entry "
            "FROM journal WHERE round",
            True,
        ),
    ],
)
def test_a_table_that_cannot_be_resumed_is_set_aside_and_the_rest_resume(spoil, has_a_record):
    party, ann = mid_round(None)
    bo = party.guest("Bo", requests.Join("Attic", create=True))
    party.store.db.execute(spoil)
    party.may_crash = True
    party.restart()
    assert bo.connect().model.table.name == "Attic"
    assert (ann.connect().model.table.finished, ann.model.round) == (0, None)
    assert [crash.record.players for crash in party.crashes] == [("Robo", "Ann")] * has_a_record
    assert party.store.db.execute("SELECT count(*) FROM set_aside").fetchone()[0] > 3
    assert party.store.load().unreadable == {}


def test_so_is_a_tournament():
    party = Party(tournament_at=2)
    for name in ("Ann", "Bo"):
        party.guest(name, None).send(requests.EnterTournament())
    party.store.db.execute("UPDATE meta SET value = x'c1' WHERE key = 'tournament'")
    party.restart()
    assert [table.state.name for table in party.core.tables] == ["Main"]
    assert party.guests[0].connect().model.tournament.state == "open"


def test_a_windows_share_has_no_host_in_its_uri():
    share = SimpleNamespace(as_uri=lambda: "file://nas/games/server.db")
    assert uri_of(share) == "file:////nas/games/server.db"


def test_a_folder_that_cannot_be_used(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match="Cannot keep data"):
        Store(tmp_path / "file" / "data")


def test_starting_reads_no_finished_round(folder):
    def steps_to_load():
        with closing(Store(folder)) as store:
            steps = []
            store.db.set_progress_handler(lambda: steps.append(1), 1)
            store.load()
            return len(steps)

    with_one = steps_to_load()
    copy = "SELECT NULL, table_name, ended, players, winner, evening, record FROM rounds"
    sql(f"INSERT INTO rounds {copy};" * 10)(folder / "server.db")
    assert steps_to_load() == with_one


def test_export_works_beside_the_server_and_holds_only_finished_rounds(folder, command, tmp_path):
    with closing(Store(folder)) as running:
        assert running.load().tables[0].journal[-1].round
        code, exported, _ = command("export", "--data", folder)
    (tmp_path / "rounds.jsonl").write_text(exported)
    (outcome,) = command("replay", tmp_path / "rounds.jsonl", "--json")[1].splitlines()
    assert code == 0
    assert json.loads(outcome)["winner"] is not None


def test_scores_mark_the_bots(folder, command):
    assert "Robo (bot)" in command("scores", "--data", folder)[1]
    boards = json.loads(command("scores", "--data", folder, "--json")[1])
    assert boards["evening"] == boards["all_time"]
    assert {(s["name"], s["bot"], s["rounds"]) for s in boards["evening"]} == {
        ("Ann", False, 1),
        ("Robo", True, 1),
    }


@pytest.mark.parametrize("name", ["export", "scores"])
def test_a_wrong_folder_is_not_created(name, command, tmp_path):
    code, _, complaint = command(name, "--data", tmp_path / "typo")
    assert (code, (tmp_path / "typo").exists()) == (1, False)
    assert "no server.db" in complaint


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


FULL = OSError(errno.ENOSPC, "No space left on device")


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


def test_a_migration_keeps_the_data_and_reading_changes_no_file(folder, command, monkeypatch):
    later = [*migrations.MIGRATIONS, "ALTER TABLE rounds ADD COLUMN note TEXT"]
    monkeypatch.setattr("maumau_server.store.migrations.MIGRATIONS", later)
    monkeypatch.setattr("maumau_server.store.opening.MIGRATIONS", later)
    before = (folder / "server.db").read_bytes()
    assert len(command("export", "--data", folder)[1].splitlines()) == 1
    assert (folder / "server.db").read_bytes() == before
    with closing(Store(folder)) as store:
        assert store.db.execute("SELECT note FROM rounds").fetchall() == [(None,)]
        assert store.load().tables[0].journal
