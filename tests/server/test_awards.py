import random
from dataclasses import replace
from functools import reduce

import pytest

from maumau_protocol import PRESETS, events
from maumau_protocol.replies import Results
from maumau_protocol.views import Award, PartyInfo, Score
from maumau_server import awards
from maumau_server.awards import Feats, Line, results
from maumau_server.game.round import Round
from maumau_server.game.ruleset import Action
from tests.support.rounds import deal, random_action, stacked_deck

NAMES = ("Ann", "Bo", "Cy")


def feats_in(round, number):
    """As the store adds them up: with the round's number for its winner."""
    each = enumerate(awards.feats_in(round))
    return [replace(own, won=(number,) * (seat == round.winner)) for seat, own in each]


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
    assert feats_in(chain_round(), 7) == [
        Feats(chain=4, dealt_out=8, wishes=1, rounds=1, won=(7,)),
        Feats(chain=2, hit=8, drawn=8, skipped=1, rounds=1),
        Feats(chain=3, skipped=1, rounds=1),
    ]
    assert feats_in(comeback_round(), 8) == [
        Feats(comeback=6, drawn=5, missed_calls=1, rounds=1, won=(8,)),
        Feats(drawn=4, rounds=1),
    ]


def test_draw_cards_that_do_not_stack_make_no_chain_and_a_walkover_no_comeback():
    hands, rules = ["7H 9S", "7D 9C"], replace(PRESETS["classic"], hand_size=2)
    ann, bo = feats_in(played(hands, "QH", "KS KC AS AC", "0 7H, 1 7D, 0 leave", rules), 1)
    assert (ann.chain, bo.chain, bo.comeback, bo.won) == (1, 1, 0, (1,))


def test_a_near_miss_is_a_round_lost_with_one_card():
    rules = replace(PRESETS["classic"], hand_size=2)
    ann, bo = feats_in(played(["9H 10H", "KH 9C"], "QH", "", "0 9H, 1 KH, 0 10H", rules), 1)
    assert (ann.near_misses, bo.near_misses) == (0, 1)


def line(name, feats, points=0):
    return Line(Score(name, False, feats.rounds, len(feats.won), points, feats.missed_calls), feats)


def test_a_known_party():
    (ann, bo, cy), (ann_again, bo_again) = feats_in(chain_round(), 1), feats_in(comeback_round(), 2)
    lines = [
        line("Ann", ann.plus(ann_again)),
        line("Cy", cy, 14),
        line("Bo", bo.plus(bo_again), 99),
    ]
    found = results(PartyInfo(1), 2, lines)
    assert found.steps == (1, 2)
    assert [(p.place, p.progress) for p in found.standings] == [
        (1, (1, 2)),
        (2, (0, 0)),
        (3, (0, 0)),
    ]
    assert [(a.kind, lines[a.line].score.name, a.count, a.rank) for a in found.awards] == [
        ("comeback", "Ann", 6, 1),
        ("chain", "Ann", 4, 1),
        ("hit", "Bo", 8, 1),
        ("drawn", "Bo", 12, 1),
        ("skipped", "Cy", 1, 1),
    ]


def test_a_last_place_that_leads_in_nothing_gets_what_it_came_closest_in():
    figures = [(9, 3, (1,)), (8, 1, ()), (7, 2, ())]
    lines = [
        line(name, Feats(drawn=drawn, wishes=wishes, rounds=3 - seat, won=won), seat)
        for seat, (name, (drawn, wishes, won)) in enumerate(zip(NAMES, figures, strict=True))
    ]
    assert Award("wishes", 2, 2, rank=2) in results(PartyInfo(1), 3, lines).awards


def test_equals_share_a_place_and_a_party_may_be_empty():
    lines = [
        line(name, Feats(rounds=2), points) for name, points in zip(NAMES, (4, 4, 9), strict=True)
    ]
    assert [p.place for p in results(PartyInfo(1), 2, lines).standings] == [1, 1, 3]
    assert results(PartyInfo(1), 0, []) == Results(PartyInfo(1))


@pytest.mark.parametrize("preset", PRESETS)
def test_every_award_of_a_random_party_is_true(preset):
    rng, rounds, feats = random.Random(preset), 30, [[] for _ in range(8)]
    drawn = [0] * 8
    for number in range(1, rounds + 1):
        seated, round = rng.sample(range(8), 3), deal(rng, 3, PRESETS[preset])
        while round.winner is None:
            round.apply(random_action(round, rng))
        for player, own in zip(seated, feats_in(round, number), strict=True):
            feats[player].append(own)
        for event in round.history:
            if isinstance(event, events.Drew):
                drawn[seated[event.seat]] += event.count
    totals = [reduce(Feats.plus, own) for own in feats]
    assert [own.drawn for own in totals] == drawn
    totals.sort(key=lambda own: -len(own.won))
    found = results(PartyInfo(1), rounds, [line(str(n), own, n**3) for n, own in enumerate(totals)])

    assert sum(placing.progress[-1] for placing in found.standings) == found.steps[-1] == rounds
    assert 4 <= len(found.awards) <= 6
    assert 7 in [award.line for award in found.awards]
    for award in found.awards:
        figures = sorted((getattr(own, award.kind) for own in totals), reverse=True)
        assert award.count == getattr(totals[award.line], award.kind) > 0
        assert award.rank == figures.index(award.count) + 1
        assert award.rank == 1 or award.line == 7
