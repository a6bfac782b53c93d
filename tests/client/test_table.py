"""Playing a round on the screen."""

import re

import pytest

from maumau_client.tui.cells import width_of
from maumau_protocol import events, requests
from maumau_protocol.rules import CLASSIC, Rules
from tests.support.party import Party


@pytest.fixture
def playing(sit):
    def playing(mine="7H 10S JC 9D KC", theirs="7C 8C 9C 10C QC", rules=CLASSIC, **options):
        party = Party(rules, hints=options.pop("hints", False))
        ann, bo = sit(party, **options), party.guest("Bo")
        party.deal(mine, theirs, pile="8S 8D AD KD QD 10D 7D")
        return party, ann, bo

    return playing


TWO = {"mine": "10H KS", "theirs": "7C 8C", "rules": Rules(hand_size=2)}


def test_the_table_says_all_that_matters(playing):
    _, ann, _ = playing(rules=Rules(stack_draws=True))
    for text in ("► You 5", "▌▌▌▌▌ 5", "Your turn: play ♥ hearts, a 9 or a Jack, or draw.", "0:45"):
        assert text in ann.screen
    assert "J♣: you choose the next suit" in ann.screen
    assert "K♣: cannot be played now" in ann.press("right")
    assert "7♥: Bo draws 2 cards or answers" in ann.press("down", "down")
    assert "2 to draw" in ann.press("enter")
    assert "You play 7♥." in ann.screen


def test_playable_cards_are_told_apart_without_colour(playing):
    _, ann, _ = playing()
    lines = ann.lines()
    raised = lines[1 + next(y for y, line in enumerate(lines) if "Your turn:" in line)]
    assert len(re.findall("[┌╔]", raised)) == 3
    assert any(re.search(r"\[1\].*\[2\].*\[3\]", line) for line in lines[-6:])


@pytest.mark.parametrize(
    "play",
    [
        lambda ann: ann.press("right", "right", "enter"),
        lambda ann: ann.press("down", " "),
        lambda ann: ann.press("2"),
        lambda ann: ann.click("│♦"),
    ],
    ids=["arrows", "jump", "number", "mouse"],
)
def test_every_way_to_play_a_card(playing, play):
    _, ann, bo = playing()
    play(ann)
    assert bo.model.round.top == "9D"


def test_the_pile_and_the_listed_keys_can_be_clicked(playing):
    _, ann, _ = playing()
    assert "You draw 8♠." in ann.click("░")
    assert "Keys and rules" in ann.click("? help")


def test_a_click_in_the_instant_that_the_round_ends(playing):
    _, ann, bo = playing()
    assert ann.lines()[-1].startswith(" ←→ choose")
    bo.send(requests.Leave())
    ann.ui.click(2, 23)
    assert "You win the round!" in ann.press("escape")


def test_a_refused_move_says_why(playing):
    _, ann, _ = playing()
    assert "does not fit: you need ♥ hearts, a 9 or a Jack." in ann.press("right", "enter")
    assert "It is not your turn." in ann.press("2", "d")


def test_m_arms_the_call_for_this_turn_only(playing):
    _, ann, bo = playing(**TWO)
    assert "Ready to call" in ann.press("m")
    ann.press("d", "y", "d", "y")
    bo.draw()
    ann.party.wait(3)
    assert "Ready to call" not in ann.screen


@pytest.mark.parametrize("keys", ["m1", "1m", "1M"])
def test_m_calls_before_or_after_the_card(playing, keys):
    _, ann, _ = playing(**TWO)
    assert "You 1 MAU-MAU!" in ann.press(*keys)


def test_the_client_neither_calls_nor_nags(playing):
    party, ann, _ = playing(**TWO)
    ann.press("1")
    assert ann.model.hand.owes_call
    assert "Mau-Mau" not in "".join(ann.lines()[1:-1])
    party.wait(3)
    assert "You forgot Mau-Mau" in ann.screen


def test_the_suit_picker_takes_m(playing):
    _, ann, bo = playing(**TWO | {"mine": "JC KS"})
    assert "► 4  ♠ spades" in ann.press("1")
    ann.press("m", "2")
    assert (bo.model.round.wish, bo.model.round.called) == ("D", (0,))
    assert "♦ diamonds" in ann.screen


def test_the_picker_closes_when_the_turn_has_gone(playing):
    party, ann, _ = playing()
    ann.press("1")
    party.wait(45)
    assert "Wish a suit" not in ann.screen


def test_an_unfinished_chat_line_is_never_lost_or_taken_for_moves(playing):
    party, ann, bo = playing(**TWO)
    ann.press("1", "t", *"d1 m", "tab")
    assert bo.model.round.called == (0,)
    party.finish_round()
    ann.drop()
    assert "Not sent" in ann.press(*"q <b>", "enter")
    ann.connect()
    ann.press("escape", "t", "enter")
    assert bo.saw(events.Said) == [events.Said("Ann", "d1 mq <b>")]
    assert not ann.exits


def test_pasted_text_is_no_keys(playing):
    _, ann, _ = playing()
    ann.ui.paste("d\n1q")
    assert len(ann.cards) == 5
    assert ann.model.legal


def test_the_bell_rings_when_the_turn_comes_unless_switched_off(playing):
    _, ann, bo = playing()
    ann.press("d", "y", "d", "y")
    bo.draw()
    ann.party.wait(3)
    assert len(ann.bells) == 2
    ann.press("o", "right", "escape", "2")
    bo.play("9C")
    assert (len(ann.bells), bool(ann.model.legal)) == (2, True)


def test_quitting_mid_round_asks_first(playing):
    _, ann, _ = playing()
    worth = sum(ann.model.rules.card_table()[card].points for card in ann.cards)
    assert f"at least {worth}" in ann.press("q", "enter")
    ann.press("n")
    assert not ann.exits
    ann.press("q", "1", "q", "y")
    assert ann.exits == [False, True]


def test_whoever_hosts_is_warned_also_between_rounds(sit):
    assert "stops the game for everyone" in sit(Party(), serve=True).press("q")


def test_the_help_has_this_tables_rules(playing):
    _, ann, _ = playing(rules=Rules(stack_draws=True, reverse_rank="10"))
    assert "10: play changes direction." in ann.press("?")
    assert ann.link.fingerprint in ann.press("end")


def test_the_moment_to_catch(playing):
    party, ann, bo = playing("10H KS", "10C 8C", Rules(hand_size=2, call="catch"))
    ann.press("m", "1")
    bo.play("10C")
    assert "catch" not in ann.screen
    party.wait(3)
    assert "Bo has not called Mau-Mau! Catch them! (C)" in ann.screen
    assert "You catch Bo!" in ann.press("c")


def test_whoever_forgot_is_not_told_that_they_can_be_caught(playing):
    party, ann, bo = playing("10H KS", "10C 8C", Rules(hand_size=2, call="catch"))
    ann.press("1")
    party.wait(3)
    assert bo.model.round.catchable == (0,)
    assert "call" not in ann.screen


def test_the_hint_names_and_chooses_a_card(playing):
    _, ann, _ = playing("7C 10H KS QS AS", "7S 8C 9C 10C QC", hints=True)
    assert "Hint: play 10♥." in ann.press("left", "h")
    assert "You play 10♥." in ann.press("enter")


def test_absence_shows(playing):
    _, ann, bo = playing()
    bo.drop()
    assert ann.ui.words("turn.offline", name="Bo") in ann.press("2")
    assert "0:15" in ann.screen
    ann.drop()
    assert "reconnecting" in ann.screen
    bo.connect()
    bo.play("9C")
    ann.connect()
    assert "Bo plays 9♣." in ann.screen


def test_the_key_that_ends_a_stand_in_plays_no_card(playing):
    party, ann, _ = playing()
    party.table.stand_in_for(party.table.seating.seats[0])
    party.core.tick(party.now)
    party.flush()
    assert "Press any key to take over" in ann.screen
    assert "Your turn" in ann.press("2")


def test_the_result_shows_hands_and_scores(playing):
    _, ann, _ = playing("AH 10H", "7C JS", Rules(hand_size=2))
    assert "You win the round!" in ann.press("2", "1")
    assert re.search(r"Bo +7♣ J♠ +costs 27 +0 +27", ann.screen)
    assert "Step 2 of 2" in ann.press("v", "end")
    assert re.search("Ann +10♥ A♥", ann.press("left", "left"))


def test_a_walkover_has_no_last_card(playing):
    _, ann, bo = playing()
    bo.send(requests.Leave())
    assert "Everyone else has left." in ann.screen
    assert "Last card" not in ann.screen


def test_a_refusal_fades(playing):
    party, ann, _ = playing()
    assert "nobody to catch" in ann.press("c")
    party.wait(4)
    assert "nobody to catch" not in ann.screen


def test_a_narrow_result_keeps_names_and_scores(playing):
    _, ann, _ = playing("AH 10H", "7C JS", Rules(hand_size=2), size=(24, 8))
    assert re.search(r"Bo +0 +27", ann.press("2", "1"))


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (40, 12)])
def test_each_of_30_cards_can_be_reached_and_seen(sit, size):
    party = Party(Rules(pack=52))
    ann, bo = sit(party, size=size), party.guest("Bo")
    ann.press("enter")
    round = party.table.running.round
    round.hands[0] += [round.pile.pop() for _ in range(25)]
    bo.send(requests.React("ouch"))
    shown = "".join(ann.press("right") for _ in range(30))
    assert len(ann.cards) == 30
    assert all(f"{ann.ui.words.card(card)}:" in shown for card in ann.cards)


def test_a_table_of_100_stays_readable(sit):
    party = Party(bots=["casual"] * 99)
    ann = sit(party)
    ann.press("enter")
    while ann.model.round:
        round = ann.model.round
        if not ann.model.legal:
            name = ann.model.table.players[round.turn]
            assert f"► {name} (bot) {round.counts[round.turn]}" in ann.screen
            assert re.search(r"Closest: .* you in \d+", ann.screen)
        party.play_until(lambda: not ann.model.round or party.rng.random() < 0.05)
    assert "win" in ann.lines()[2]
    assert re.search(r"› +\d+ +. +Ann \(you\)", ann.screen)


def test_wide_and_accented_names_keep_the_columns_straight(sit):
    party = Party()
    ann = sit(party)
    for name in ("小龙", "Zoë", "x\u0301\u0302y"):
        party.guest(name)
    assert {width_of(line) for line in ann.lines()} == {80}
    assert len({width_of(line.rstrip()) for line in ann.lines()[5:9]}) == 1
