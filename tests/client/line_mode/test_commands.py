import asyncio

import pytest

from maumau_client.line_mode.frontend import LineMode
from maumau_client.storage.profile import Profile
from maumau_client.text.words import Words
from maumau_protocol import replies
from maumau_protocol.rules import PRESETS
from tests.support.english import english
from tests.support.lines import Listener
from tests.support.party import Party
from tests.support.scenes import MOMENTS, ann_beats_bo, party_at, what_counts

SENTENCES = ["leave me alone", "quit it", "start at 8?", "draw ?", "pass the crisps", "lol", "k"]


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("sentence", SENTENCES)
def test_a_sentence_in_line_mode_is_not_taken_for_its_first_word(tmp_path, moment, sentence):
    _, ann, _ = party_at(moment, lambda party: Listener(party, tmp_path))
    before = what_counts(ann)
    ann.type(sentence)
    assert what_counts(ann) == before or (sentence, moment) == ("k", "own turn")


def test_hosting_and_the_lobby(tmp_path):
    ann = Listener(Party(), tmp_path)
    assert ann.commands.words("about.stacking") in ann.type("set preset stacking")
    ann.type("card 7 stack no")
    assert {card[0] for card, does in ann.model.rules.card_table().items() if does.stack} == {"8"}
    assert english("nearest", name="hand_size") in ann.type("set handsize 6")
    assert "Robo (hard bot)" in ann.type("bot hard", "players")
    assert "Type yes or no." in ann.type("start", "leave")
    assert english("plain.lobby") in ann.type("yes")
    assert "Table Attic." in ann.type("join Attic")
    assert english("tournament.open", count=1) in ann.type("tournament open 3 1 prsi")
    assert english("plain.unknown", text="dance") in ann.type("dance")
    assert ann.type("say " + "x" * 5000) == english("plain.too_long")


@pytest.mark.parametrize(
    ("lines", "near"),
    [
        ("hlep", "help"),
        ("strat", "start"),
        ("remove Boo", "Bo"),
        ("host pass Boo", "Bo"),
        ("bot hard Rob", "Robo"),
        ("remove Bo; yes; host let-in Boo", "Bo"),
        ("leave; watch Mian", "Main"),
    ],
)
def test_a_wrong_word_or_name_gets_the_nearest(tmp_path, lines, near):
    party = Party(bots=["casual"])
    ann, _ = Listener(party, tmp_path), party.guest("Bo")
    assert ann.type(*lines.split("; ")).endswith(english("nearest", name=near))


def test_the_words_after_a_command_are_german_too(tmp_path):
    ann = Listener(Party(bots=["casual"]), tmp_path, language="de")
    ann.type("setze sekunden 20", "setze spiel skat", "leitung sperren", "bot stark Robo")
    table = ann.model.table
    assert (table.settings.turn_seconds, table.settings.rules) == (20, PRESETS["skat"])
    assert table.locked and "hard" in [seat.bot for seat in table.seats]
    assert "Meinst du turnier mitmachen?" in ann.type("turnier mitmahcen")
    ann.type("turnier eroeffnen liga 3 1 101 bots stufen 2")
    league = ann.model.tournament
    assert (league.table_size, league.stage_count, league.bots) == (3, 2, "normal")
    assert league.rules == PRESETS["101"]


def test_a_question_is_asked_again_after_a_break_and_a_command_is_put_in_doubt(tmp_path):
    ann = Listener(Party(), tmp_path)
    for line, said in (("scores", "All time"), ("bot", "may not have arrived")):
        ann.deaf = True
        ann.type(line)
        ann.drop()
        ann.connect()
        assert said in "\n".join(ann.said)


def test_chat_arrives_as_typed(tmp_path):
    assert Listener(Party(), tmp_path).type("say 👩\u200d💻 ❤\ufe0f") == "Ann: 👩\u200d💻 ❤\ufe0f"


def test_line_mode_puts_two_questions_one_after_the_other(tmp_path):
    async def ask():
        mode = LineMode(None, Profile(tmp_path), Words("en", False))
        mode._playing = True
        questions = asyncio.gather(mode.confirm("One?"), mode.confirm("Two?"))
        for answer in ("yes", "no"):
            for _ in range(5):
                await asyncio.sleep(0)
            assert mode._decides(answer)
        return await questions

    assert asyncio.run(ask()) == [True, False]


def test_nothing_more_is_fetched_after_the_last_step_of_a_replay(party, tmp_path):
    ann, _ = Listener(party, tmp_path), party.guest("Bo")
    ann_beats_bo(party, ann)
    ann.type("replay 1")
    assert sum(isinstance(message, replies.Replay) for message in ann.heard) == 1
