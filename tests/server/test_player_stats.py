from dataclasses import replace

from maumau_protocol import PRESETS
from maumau_server.game.round import Round
from maumau_server.game.ruleset import Action
from maumau_server.player_stats import PlayerStats, stats_in
from tests.support.rounds import stacked_deck


def played(hands, top, pile, moves, rules=PRESETS["stacking"]):
    """`moves` are such as "0 7H, 1 draw, 2 JC S". A play calls, unless it ends in "?"."""
    round = Round(rules, len(hands), len(hands) - 1, stacked_deck(hands, top, pile, rules), list)
    for move in moves.split(", "):
        seat, what, *wish = move.rstrip("?").split()
        if what.islower():
            round.apply(Action(int(seat), what))
        else:
            wished = wish[0] if wish else None
            round.apply(Action(int(seat), "play", what, wished, call=not move.endswith("?")))
    assert round.winner is not None
    return round


def chain_round():
    """Four 7s cost Bo eight cards. Ann skips him, wishes and goes out."""
    hands = ["7H 7S 8S JC 9H", "7D 9D 10D KD KC", "7C 10S KS KH 10H"]
    moves = "0 7H, 1 7D, 2 7C, 0 7S, 1 draw, 1 9S, 2 10S, 0 8S, 1 pass, 2 KS, "
    moves += "0 JC H, 1 8H, 2 pass, 0 9H"
    return played(hands, "QH", "AD AC AH AS QD QC 8H 9S", moves)


def comeback_round():
    """Ann forgets to call, holds six cards, and still wins."""
    rules = replace(PRESETS["classic"], hand_size=2)
    moves = "0 9H?, 0 miss, 1 draw, 0 10H, 1 draw, 0 KH, 1 draw, 0 AH, 0 AS, 0 KS, 1 draw, 0 9S"
    return played(["9H 10H", "7C 8C"], "QH", "KH AH AS KS 9S 7D 8D 9D 10D", moves, rules)


def test_what_each_seat_did_in_a_known_round():
    assert stats_in(chain_round()) == [
        PlayerStats(chain=4, dealt_out=8, wishes=1, rounds=1),
        PlayerStats(chain=2, hit=8, drawn=8, skipped=1, rounds=1),
        PlayerStats(chain=3, skipped=1, rounds=1),
    ]
    assert stats_in(comeback_round()) == [
        PlayerStats(comeback=6, drawn=5, missed_calls=1, rounds=1),
        PlayerStats(drawn=4, rounds=1),
    ]


def test_draw_cards_that_do_not_stack_make_no_chain_and_a_walkover_no_comeback():
    hands, rules = ["7H 9S", "7D 9C"], replace(PRESETS["classic"], hand_size=2)
    ann, bo = stats_in(played(hands, "QH", "KS KC AS AC", "0 7H, 1 7D, 0 leave", rules))
    assert (ann.chain, bo.chain, bo.comeback) == (1, 1, 0)


def test_a_near_miss_is_a_round_lost_with_one_card():
    rules = replace(PRESETS["classic"], hand_size=2)
    ann, bo = stats_in(played(["9H 10H", "KH 9C"], "QH", "", "0 9H, 1 KH, 0 10H", rules))
    assert (ann.near_misses, bo.near_misses) == (0, 1)


def test_personal_bests_stay_and_the_rest_adds_up():
    early = PlayerStats(hit=8, drawn=3, won=(5,), stars=(5, 5))
    late = PlayerStats(hit=4, drawn=2, won=(2,), stars=(2,))
    assert early.plus(late) == PlayerStats(hit=8, drawn=5, won=(2, 5), stars=(2, 5, 5))
