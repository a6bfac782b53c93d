import json
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest

from maumau_protocol import replies, requests
from maumau_protocol.rules import PRESETS
from maumau_server.store import schema
from maumau_server.store.saver import RETRY_SECONDS
from maumau_server.store.schema import StoreError
from maumau_server.store.store import Store
from tests.support.network import Raw, in_fake_time, serving
from tests.support.party import Party, some_move

STORED = Path(__file__).parent / "stored"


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


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda path: path.write_bytes(b"Dear diary" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (sql("PRAGMA application_id = 7"), "not a Mau-Mau database"),
        (sql("UPDATE tables SET state = x'c1'"), "damaged"),
        (sql("UPDATE tables SET state = 7"), "damaged"),
        (sql("DELETE FROM moves WHERE seq = (SELECT min(seq) FROM moves)"), "damaged"),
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
        assert running.load().tables[0].table.round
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
        assert caplog.text.count("Saving has stopped (database or disk is full)") == 1
        bo = await Raw.open(server.address, "Bo", join=None)
        assert not (await bo.until(replies.Welcome)).saving

        store.db.execute("PRAGMA max_page_count = 100000")
        since = server.clock()
        await ann.until(replies.Notice, lambda _: ann.model.saving)
        assert server.clock() - since <= RETRY_SECONDS + 1
        assert len(store.rounds(None, 99)) == store.load().tables[0].table.finished == 12


@pytest.mark.parametrize("dump", sorted(STORED.glob("*.sql")), ids=lambda path: path.stem)
def test_every_released_database_opens_whole(dump, tmp_path, command):
    sql(dump.read_text("utf-8"))(tmp_path / "server.db")
    assert len(command("export", "--data", tmp_path)[1].splitlines()) == 2
    with closing(Store(tmp_path, clock=lambda: 1e9 + 600)) as store:
        party = Party(PRESETS["stacking"], ["casual"], store=store)
        ann, *entrants = (party.guest(name, None) for name in ("Ann", "Bo", "Cy"))
        assert (ann.model.table.finished, ann.cards) == (1, ["7D", "9S", "JD", "QD"])
        assert [score.rounds for score in store.scores(all_time=True)] == [1, 1, 1, 1]
        assert {guest.model.table.name for guest in entrants} == {"Final"}
        party.finish_round()
        party.play_until(lambda: ann.model.tournament.champion)


def test_each_database_version_has_its_dump():
    assert len(list(STORED.glob("*.sql"))) == len(schema.MIGRATIONS)


def test_a_migration_keeps_the_data_and_reading_changes_no_file(folder, command, monkeypatch):
    later = [*schema.MIGRATIONS, "ALTER TABLE rounds ADD COLUMN note TEXT"]
    monkeypatch.setattr("maumau_server.store.schema.MIGRATIONS", later)
    monkeypatch.setattr("maumau_server.store.history.MIGRATIONS", later)
    before = (folder / "server.db").read_bytes()
    assert len(command("export", "--data", folder)[1].splitlines()) == 1
    assert (folder / "server.db").read_bytes() == before
    with closing(Store(folder)) as store:
        assert store.db.execute("SELECT note FROM rounds").fetchall() == [(None,)]
        assert store.load().tables[0].moves
