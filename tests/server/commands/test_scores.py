import json


def test_scores_mark_the_bots(folder, command):
    assert "Robo (bot)" in command("scores", "--data", folder)[1]
    boards = json.loads(command("scores", "--data", folder, "--json")[1])
    assert boards["evening"] == boards["all_time"]
    assert {(s["name"], s["bot"], s["rounds"]) for s in boards["evening"]} == {
        ("Ann", False, 1),
        ("Robo", True, 1),
    }
