from contextlib import closing

from maumau_server.store import migrations
from maumau_server.store.store import Store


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
