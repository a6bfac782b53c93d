import stat
import sys
from contextlib import closing

import pytest

from maumau_protocol import requests
from maumau_server.store.store import Store
from tests.support.party import Party
from tests.support.stores import mid_round, sql


def test_tokens_are_hashed_and_the_files_private(tmp_path):
    with closing(Store(tmp_path / "data")) as store:
        _, ann = mid_round(store)
        files = list((tmp_path / "data").iterdir())
        assert len(files) == 4
        assert not any(ann.token.encode() in file.read_bytes() for file in files)
        if sys.platform != "win32":
            modes = [stat.S_IMODE(path.stat().st_mode) for path in [tmp_path / "data", *files]]
            assert modes == [0o700, *[0o600] * 4]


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


def test_every_commit_waits_for_the_disk(tmp_path):
    with closing(Store(tmp_path)) as store:
        asked = [store.db.execute(f"PRAGMA {p}").fetchone() for p in ("synchronous", "fullfsync")]
    assert asked == [(2,), (1,)]  # 2 is FULL.
