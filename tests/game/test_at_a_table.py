"""Sets, demands and moving hands, through the wire and a whole server."""

import random
from dataclasses import replace

import pytest

from maumau_protocol import events, replies, requests
from maumau_protocol.cards import ALL_CARDS
from maumau_protocol.codec import pack, unpack
from maumau_protocol.rules import PRESETS, Rules
from maumau_protocol.views import CardNote
from tests.support.party import Party, some_move
from tests.support.rounds import random_game
from tests.support.source import doc
from tests.test_docs import example

CARDS = {"K": {"demand": True}, "10": {"hands": "swap"}}
LOUD = Rules(hand_size=4, together=True, skips_add=True, cards=CARDS)


def table(*hands, rules=LOUD, pile="", **options):
    party = Party(rules, **options)
    guests = [party.guest(name) for name in ["Ann", "Bo", "Cy"][: len(hands)]]
    party.deal(*hands, pile=pile)
    return party, *guests


def play(guest, card, **choices):
    return guest.ask(requests.Play(guest.model.round.decision, card, **choices))


def test_a_client_can_ask_what_a_set_would_do():
    _, ann, bo = table("7H 7S 7C 9S", "7D 8D 9D QD")
    decision = ann.model.round.decision
    assert ann.model.legal.sets == (("7H", "7S", "7C"),)
    ann.send(requests.AskNote(decision, ("7H", "7C")))
    assert ann.last(replies.Note).note == CardNote("7H", more=("7C",), victim=1, draws=4)
    assert ann.ask(requests.AskNote(decision - 1, ("7H",))) == "stale"
    assert bo.ask(requests.AskNote(decision, ("9D",))) == "not_your_turn"


def test_a_demand_and_a_swap_arrive():
    _, ann, bo, cy = table("KH KS 9S 10H", "9D 7D 8D QD", "9C 7C 8C QC")
    assert play(ann, "10H", swap_with=9) == "bad_swap"
    play(ann, "KH", more=("KS",), demand="9")
    assert cy.model.round.demand == "9"
    bo.play("9D")
    cy.play("9C")
    assert ann.model.legal.cards == ("9S",)


def test_a_call_that_a_swap_has_ended_is_not_charged():
    party, ann, bo = table("KH KS KC 9S", "10C 7D 8D QD")
    play(ann, "KH", more=("KS", "KC"))
    play(bo, "10C", swap_with=0)
    party.wait(10)
    assert (ann.cards, bo.cards) == (["7D", "8D", "QD"], ["9S"])


def test_a_time_out_costs_one_turn_although_the_rival_waits():
    party, ann, _ = table("8H 8S 8C 7D", "9D 10D KD QD", pile="9S AH")
    play(ann, "8H", more=("8S", "8C"), call=True)
    party.wait(46)
    assert (ann.cards, ann.model.round.waiting) == (["7D", "9S"], (0, 1))


def test_a_hint_and_each_step_of_a_replay_say_what_a_bot_would_play():
    party, ann, _ = table("7H 7S 7C 7D", "9D 10D KD QD", hints=True)
    ann.send(requests.AskHint())
    hint = ann.last(replies.Hint)
    assert (hint.card, sorted(hint.more), hint.why) == ("7H", ["7C", "7D", "7S"], "goes_out")
    ann.play("7H")
    party.finish_round()
    ann.send(requests.AskReplay(1))
    steps = ann.last(replies.Replay).steps
    assert (steps[0].hint, steps[-1].hint) == (replace(hint, decision=0), None)


def cards_in(plain):
    if isinstance(plain, dict | list):
        parts = plain.values() if isinstance(plain, dict) else plain
        return {card for part in parts for card in cards_in(part)}
    return {plain} & set(ALL_CARDS)


@pytest.mark.parametrize("seed", range(12))
def test_no_frame_shows_a_hand_to_anyone_but_its_present_holder(seed):
    rng = random.Random(seed)
    rules = PRESETS["party"] if seed < 3 else random_game(rng, 3)
    party = Party(rules, seed=seed)
    guests = [party.guest(name) for name in ("Ann", "Bo", "Cy")]
    guests.append(party.guest("Di", requests.Join(watch=True)))
    guests[0].send(requests.Start())
    face_up = set()
    while (running := party.table.running) and len(running.round.actions) < 80:
        round = running.round
        face_up |= {round.history[0].top, *round.history[0].covered}
        face_up |= {card for action in round.actions for card in action.cards}
        for seat, guest in enumerate(guests):
            update = guest.last(replies.Update)
            assert cards_in(unpack(pack({"public": [update.events, update.round]}))) <= face_up
            held = tuple(round.hands[seat]) if seat < 3 else ()
            assert (update.hand.cards if update.hand else ()) == held
            own = replace(update.hand, fits=None) if update.hand else None
            assert cards_in(unpack(pack({"hand": own}))) <= set(held)
        mover = guests[round.turn]
        mover.send(some_move(mover.model, rng))
    assert seed >= 3 or guests[3].saw(events.Swapped | events.Rotated)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_manuals_bot_plays_every_preset_unchanged(preset):
    program = {}
    exec(example(doc("bots"), "python").replace("asyncio.run(", "lambda: ("), program)
    party = Party(bots=["normal"])
    bot = party.guest("Longest")
    assert bot.ask(requests.Adjust(preset=preset)) is bot.ask(requests.Start()) is None
    while party.table.running:
        if bot.model.legal:
            assert bot.ask(program["choose"](bot.model.round.decision, bot.model.hand)) is None
        else:
            party.wait(1)
    assert bot.model.table.settings.rules.preset() == preset
    assert bot.saw(events.RoundEnded) and bot.saw(events.Played)
