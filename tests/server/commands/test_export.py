import json
from contextlib import closing

from maumau_server.store.store import Store


def test_export_works_beside_the_server_and_holds_only_finished_rounds(folder, command, tmp_path):
    with closing(Store(folder)) as running:
        assert running.load().tables[0].journal[-1].round
        code, exported, _ = command("export", "--data", folder)
    (tmp_path / "rounds.jsonl").write_text(exported)
    (outcome,) = command("replay", tmp_path / "rounds.jsonl", "--json")[1].splitlines()
    assert code == 0
    assert json.loads(outcome)["winner"] is not None
