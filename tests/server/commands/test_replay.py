from tests.support.records import RECORDS, SAMPLES, WON


def test_a_round_is_told_in_the_familys_words(command):
    told = command("replay", SAMPLES / "record-2.jsonl")[1].splitlines()
    for sentence in ("Cy plays a joker.", "Bo calls Mau!", "Places: Bo, Ann, Cy."):
        assert sentence in told
    out = told.index("Bo plays the Unter of hearts.")
    assert told[out + 1 : out + 3] == ["Bo calls Mau-Mau!", "Bo is out, in place 1."]


def test_a_round_is_told_in_sentences(replayed):
    assert replayed(WON)[1].splitlines() == [
        "Players: Ann, Bo. Rules: hand_size = 2.",
        "Bo deals and turns up the 9 of hearts.",
        "Ann plays the Ace of hearts.",
        "Ann plays the Jack of clubs.",
        "Ann wins.",
        "Penalty points, doubled: Ann 0, Bo 42.",
    ]


def test_a_refusal_is_told(replayed):
    code, out, _ = replayed(RECORDS["out of turn is refused"])
    assert code == 1
    assert "Action 1 is refused (not your turn): Bo tries to play the King of hearts." in out


def test_a_missing_file(command, tmp_path):
    code, _, error = command("replay", tmp_path / "none")
    assert (code, error.count("\n")) == (2, 1)
