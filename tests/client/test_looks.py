"""What the table looks like: seats, piles, motion, large hands, wins, the log and the wall."""

import io
import re
from itertools import pairwise

import pytest
from prompt_toolkit.output.vt100 import Vt100_Output

from maumau_client.fullscreen.drawing.celebration import CHAMPION_SECONDS
from maumau_client.fullscreen.style import looks
from maumau_client.tui.canvas import Canvas
from maumau_client.tui.large_print import large_print
from maumau_client.tui.painter import Painter
from maumau_protocol import events, replies, requests
from maumau_protocol.cards import CARDS
from maumau_protocol.rules import Rules
from tests.screenshot import pictures
from tests.support.party import Party

HANDS = "10H 7S JC KD QH", "7H 8C 9C 10C QC", "7C AS KS 9S QS", "7D 8D 9D 10D QD"


@pytest.fixture
def four(sit):
    def four(rules=Rules(stack_draws=True), **options):  # noqa: B008
        party = Party(rules)
        players = [sit(party, **options), *map(party.guest, ("Bo", "Cleo", "Dev"))]
        party.deal(*HANDS)
        return party, *players

    return four


def where(guest, text):
    return next((line.index(text), y) for y, line in enumerate(guest.lines()) if text in line)


def table_only(guest):
    return "\n".join(line[:52] for line in guest.lines()[2:13])


def in_large_print(text, screen):
    """At any scale."""
    shapes = {large_print(text, 400, rows, False) for rows in range(3, 26)}
    return any(all(row in screen for row in shape) for shape in shapes if shape)


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (200, 50)])
def test_the_others_sit_clockwise_round_the_piles(four, size):
    _, ann, *_ = four(size=size)
    ann.model.log.clear()
    me, bo, cleo, dev, pile = (where(ann, t) for t in ("► You", "Bo", "Cleo", "Dev", " 11 "))
    assert bo[0] < pile[0] < dev[0]
    assert cleo[1] < pile[1] < me[1]
    assert dev[0] - bo[0] > size[0] * 2 // 5


def test_the_ring_turns_with_the_direction(four):
    party, ann, *_ = four(Rules(reverse_rank="10"))
    assert re.search("┌.*→.*┐", ann.screen)
    ann.play("10H")
    party.wait(1)
    assert re.search("┌─+ ← [^→]*┐", ann.screen)
    assert "► Dev" in ann.screen


def test_discards_show_and_sevens_grow_into_a_stack(four):
    party, ann, bo, cleo, dev = four()
    ann.play("10H")
    for count, (player, card) in enumerate([(bo, "7H"), (cleo, "7C"), (dev, "7D")], 1):
        player.play(card)
        party.wait(1)
        assert f" {'▌▌' * count} {2 * count} to draw" in ann.screen
    assert "│10│7 │7 │7    │" in ann.screen


@pytest.mark.parametrize(
    ("bots", "size", "round_table"),
    [(8, 80, True), (11, 80, True), (14, 80, False), (3, 70, False)],
)
def test_crowds_and_small_windows_get_a_line(sit, bots, size, round_table):
    ann = sit(Party(bots=["casual"] * bots), size=(size, 24))
    assert ("─ → ─" in ann.press("enter")) == round_table
    assert (
        all(name in ann.screen for name in ann.model.table.players if name != "Ann") or round_table
    )


def test_twelve_sit_round_the_table_each_with_a_look_that_all_screens_share(sit):
    party = Party(bots=["casual"] * 10)
    ann, bo = sit(party), sit(party, "Bo", size=(200, 50))

    def looks(guest):
        spans = [span for row in guest.frame().rows() for span in row]
        return {
            re.sub(r" \(.*|(?<=You) .*", "", name.strip("► ")): (style.split()[-1], mark)
            for (style, mark), (_, name) in pairwise(spans)
            if re.search(r"(^| )player-", style) and len(mark) == 1
        }

    ann.press("enter")
    mine, theirs = looks(ann), looks(bo)
    assert len(set(mine.values())) == 12 and "─ → ─" in ann.screen
    assert (mine["You"], mine["Robo"]) == (theirs["Ann"], theirs["Robo"])


def test_what_is_said_shows_at_the_seat_for_a_moment(four):
    party, ann, bo, _, dev = four()
    bo.send(requests.React("ouch"))
    dev.send(requests.Say("my turn?"))
    assert "Ouch!" in table_only(ann) and "my turn?" in table_only(ann)
    assert ann.frame().asked.redraw_in <= 5
    party.wait(6)
    assert "Ouch!" not in table_only(ann)


def test_at_120_by_30_the_own_hand_has_the_largest_cards(four):
    _, ann, *_ = four(size=(120, 30))
    widths = [len(top) for top in re.findall("[┌╔][─═]+[┐╗]", ann.screen)]
    assert widths[-5:] == [11] * 5 and max(widths[:-5]) <= 11


@pytest.mark.parametrize(("faces", "suit"), [("german", "bell"), ("swiss", "bell")])
def test_small_cards_and_the_log_name_suits_that_have_no_real_sign(four, faces, suit):
    _, ann, *_ = four(Rules(faces=faces))
    assert f" {suit}│" in ann.screen
    ann.play("10H")
    assert re.search(r"play (10♥ \(hearts|B¤ \(roses)", ann.screen)


def test_a_card_flies_briefly_and_holds_up_no_key(four):
    party, ann, bo, *_ = four()
    ann.play("10H")
    party.wait(1)
    bo.play("7H")
    frames = set()
    for _ in range(6):
        frames.add(table_only(ann))
        assert ann.frame().asked.redraw_in < 0.1
        party.wait(0.039)
    assert len(frames) >= 4
    assert "K♦:" in ann.press("right")
    party.wait(0.1)
    ann.lines()
    assert ann.frame().asked.redraw_in > 0.1


def test_motion_can_be_switched_off(four):
    party, ann, *_ = four()
    ann.press("o", "end", "up", "up", "right", "escape", "d", "y")
    assert not ann.ui.profile.preferences.motion
    party.wait(0.1)
    still = table_only(ann)
    assert ann.frame().asked.redraw_in > 0.5
    party.wait(1)
    assert table_only(ann) == still


@pytest.fixture
def thirty(sit):
    """On a joker, so that all of them fit."""
    party = Party(Rules(pack=52, jokers=1))
    ann, bo = sit(party), party.guest("Bo")
    party.deal("2C 3C 4C 5C 6C", "AS KS QS JS 10S", top="XX")
    round = party.table.running.round
    for card in [card for card in CARDS if card[0] != "J" and card in round.pile][:25]:
        round.pile.remove(card)
        round.hands[0].append(card)
    bo.send(requests.React("ouch"))
    return ann, bo


def test_thirty_cards_all_show_whole_at_80_by_24(thirty):
    ann, _ = thirty
    shown = re.findall("[│║] ?(\\w+[♣♦♥♠]) ?[│║]", "\n".join(ann.lines()[-11:]))
    assert sorted(shown) == sorted(map(ann.ui.words.card, ann.cards))


@pytest.mark.parametrize(
    ("keys", "card"), [("9", "10C"), ("01", "QC"), ("0003", "7H"), ("00001", "2C")]
)
def test_each_of_thirty_is_a_few_keys_away(thirty, keys, card):
    ann, bo = thirty
    ann.press(*keys)
    assert bo.model.round.top == card


def test_a_round_a_match_and_a_tournament_are_each_celebrated(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party), party.guest("Bo")
    ann.send(requests.Adjust(match_rounds=2))
    screens = []
    for _ in range(2):
        party.deal("AH 10H", "7C JS")
        screens.append(ann.press("2", "1"))
    ann.send(requests.OpenTournament(Rules(hand_size=2), rounds=1))
    party.guests[1].send(requests.EnterTournament())
    ann.send(requests.StartTournament())
    party.play_until(lambda: ann.model.tournament.champion)
    assert all(in_large_print("YOU WIN!", screen) for screen in screens)
    assert "the round!" in screens[0] and "the match!" in screens[1]
    assert screens[1].count("█") > screens[0].count("█")
    assert in_large_print(ann.model.tournament.champion.upper(), ann.screen)
    falling = ann.screen
    party.wait(1)
    assert ann.screen != falling


def test_the_score_sheet_has_each_round_also_for_who_comes_later(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party), party.guest("Bo")
    for theirs in ("7C JS", "8C 9C"):
        party.deal("AH 10H", theirs)
        ann.press("2", "1")
    shown = " ".join(sit(party, "Cleo").press("i").replace("─", "").split())
    assert "Round Ann Bo Cleo 1 √ 27 - 2 √ 17 - Total 0 44 0 Wins 2 0 0" in shown


def test_the_score_sheet_keeps_the_rounds_of_a_winner_who_has_left(sit):
    party = Party(Rules(hand_size=2))
    ann, bo = sit(party), sit(party, "Bo")
    party.deal("AH 10H", "7C JS")
    ann.press("2", "1")
    ann.send(requests.Leave())
    shown = " ".join(bo.press("i").replace("─", "").split())
    assert "Round Bo Ann 1 27 √ Total 27 - Wins 0 -" in shown


def test_the_log_scrolls_back_and_stays_put(four):
    _, ann, bo, *_ = four()
    for number in range(30):
        ann.ui.receive(events.Reacted(f"P{number}", "nice"))
    assert "P15:" not in ann.screen
    assert "P15:" in ann.press("pageup")
    ann.ui.scroll(-3)
    before = [line[52:] for line in ann.lines()[2:12]]
    bo.send(requests.Say("later"))
    assert [line[52:] for line in ann.lines()[2:12]] == before
    assert "You sit down." in ann.press(*["pageup"] * 9)
    assert "Bo: later" in ann.press(*["pagedown"] * 9)


@pytest.mark.parametrize("read", [["pageup"] * 9 + ["pagedown"] * 9, ["escape"]])
def test_moves_do_not_bury_an_unread_message(four, read):
    party, ann, bo, *_ = four()
    bo.send(requests.Say("pizza?"))
    party.wait(6)
    for _ in range(30):
        ann.ui.receive(events.Reacted("Dev", "nice"))
    assert "Bo: pizza?" in ann.press("d", "y")
    assert "1 unread" in ann.screen
    assert "pizza" not in ann.press(*read)


def test_a_message_that_was_on_screen_is_not_unread(four):
    _, ann, bo, *_ = four()
    bo.send(requests.Say("pizza?"))
    assert "Bo: pizza?" in ann.screen
    for _ in range(30):
        ann.ui.receive(events.Reacted("Dev", "nice"))
    assert "unread" not in ann.screen


def test_in_the_smallest_window_the_log_takes_all_of_it(four):
    _, ann, bo, *_ = four(size=(24, 6))
    bo.send(requests.Say("pizza?"))
    assert "↑1" in ann.screen
    assert "Bo: pizza?" in ann.press("pageup")
    assert "↑1" not in ann.press("escape")


def test_a_replay_plays_by_itself_to_its_end(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party), party.guest("Bo")
    party.deal("AH 10H", "7C JS")
    assert "Step 1 of 2" in ann.press("2", "1", "v", " ")
    party.wait(1)
    assert "Step 2 of 2" in ann.screen
    party.wait(1)
    assert "Space play by itself" in ann.screen


def test_a_large_replay_lays_the_hands_open_on_the_table(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party, size=(120, 40)), party.guest("Bo")
    party.deal("AH 10H", "7C JS")
    assert "│7 │J    │" in ann.press("2", "1", "v")


def test_those_who_went_out_see_the_champion_in_the_lobby_for_a_while(sit):
    party = Party(Rules(hand_size=2), tournament_at=2)
    ann = sit(party)
    ann.press("l", "y")
    for name in ("Zoë", "Bo"):
        party.guest(name, None).send(requests.EnterTournament())
    party.play_until(lambda: ann.model.tournament.champion)
    assert in_large_print(ann.model.tournament.champion.upper(), ann.screen)
    party.wait(CHAMPION_SECONDS + 1)
    assert "█" not in ann.screen


def test_the_keys_under_a_hand_keep_to_one_row(thirty):
    ann, _ = thirty
    assert re.match(" ←→ choose .* 0 more .* Tab menu", ann.lines()[-1])


@pytest.mark.parametrize(
    ("size", "keys"),
    [
        ((80, 24), "←→ choose Enter play D draw M Mau-Mau! T talk ? help Q quit Tab menu"),
        ((46, 14), "Enter play D draw M Mau-Mau! Tab menu"),
        ((24, 6), "Enter play Tab menu"),
    ],
)
def test_the_keys_that_play_are_the_last_to_leave_the_foot(four, size, keys):
    _, ann, *_ = four(size=size)
    assert ann.lines()[-1].split() == keys.split()


def test_a_narrow_prompt_keeps_what_fits(four):
    _, ann, *_ = four(size=(30, 8))
    assert "play ♥ hearts, a 9" in ann.screen


def test_the_pile_shows_its_key_when_only_drawing_is_left(sit):
    party = Party(Rules(hand_size=2))
    ann, _ = sit(party), party.guest("Bo")
    party.deal("7C 8C", "7D 8D")
    assert "└─ D ─┘" in ann.screen


@pytest.mark.parametrize("style", ["back", "face", "cloth faint", "cloth stack"])
def test_sixteen_colours_keep_things_apart(style):
    def shown(style):
        output = Vt100_Output(sink := io.StringIO(), lambda: None, "linux")
        canvas = Canvas(1, 1)
        canvas.put(0, 0, "x", style)
        Painter(output).paint(canvas, looks(False, False))
        return re.findall(r"\x1b\[0;(\d+);(\d+)", sink.getvalue())[-1]

    ink, paper = shown(style)
    assert paper != shown("dull")[1]
    assert ink not in ("37", "90"), "grey is lost on a colour"


def test_an_announcement_hides_no_pause_and_is_large_on_the_wall(sit):
    party = Party()
    ann, wall = sit(party, size=(40, 8)), sit(party, "Wall", wall=True, size=(120, 40))
    for guest in (ann, wall):
        guest.ui.receive(replies.Party(paused=True))
        guest.ui.receive(replies.Announcement(text="Pizza"))
    assert "has paused" in ann.press("s")
    assert in_large_print("PIZZA", wall.screen)


def test_the_manuals_pictures_are_todays_screens():
    stale = [path.name for path, svg in pictures().items() if path.read_text("utf-8") != svg]
    assert stale == [], "run python -m tests.screenshot"
