import re

import pytest

from maumau_client.cli import main
from tests.support.programs import CLIENT, run


@pytest.mark.slow
def test_solo_takes_a_preset_and_a_rule_file(tmp_path):
    (tmp_path / "oma.toml").write_text(
        'name = "Oma"\nturn_seconds = 20\n[cards]\nks = { draw = 5 }'
    )
    client = [*CLIENT, "--solo", "--plain", "--name", "Ann", "--data", tmp_path]
    assert re.search("Rules: Pesten.*no time limit", run(*client, "--preset", "Pesten").stdout)
    said = run(*client, "--rules", tmp_path / "oma.toml", "--name", "Bo").stdout
    assert re.search(r"Rules: Oma.*20 s a turn.*King of spades.* 5 cards", said)
    (tmp_path / "oma.toml").write_text("[cards]\nks = { drew = 5 }")
    done = run(*client, "--rules", tmp_path / "oma.toml", "--lang", "de")
    assert done.returncode == 2
    assert done.stderr.endswith("Meinst du draw?\n") and "Zeile 2: KS: " in done.stderr


def test_the_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert re.fullmatch(r"maumau-client \d+\.\d+\.\d+\n", capsys.readouterr().out)
