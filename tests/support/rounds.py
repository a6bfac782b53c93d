"""Rounds to test with: random ones, and ones dealt to order."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from maumau_protocol.cards import RANKS, SUITS, cards_in, ranks_in
from maumau_protocol.rules import CHOICES, CLASSIC, EFFECTS, Rules, RulesError
from maumau_protocol.rules.card_table import CARD_CHOICES, LIST_KEYS, SELECTORS
from maumau_protocol.rules.rule_files import settings_from
from maumau_server.game.round import Round
from maumau_server.game.ruleset import Action, full_deck, has_enough_cards, shuffler


def random_cards(rng, pack):
    """Up to eight entries of up to four keys. They may well be unplayable."""
    selectors = [selector for selector, cards in SELECTORS.items() if cards <= set(pack)]
    wide = [selector for selector in selectors if selector in (*RANKS, "joker")]
    chosen = [rng.choice(rng.choice([wide, wide, selectors])) for _ in range(rng.randint(1, 8))]
    cards = {}
    for selector in chosen:
        keys = rng.sample([*CARD_CHOICES, "draw", "skip"], rng.randint(1, 4))
        keys = ["demand"] if rng.random() < 0.1 else keys
        cards[selector] = {key: rng.choice(CARD_CHOICES[key]) for key in keys}
        for key in LIST_KEYS:
            if rng.random() < 0.4:
                cards[selector][key] = [rng.choice(chosen), *rng.sample(wide, rng.randrange(3))]
    return cards


def random_game(rng, players):
    """Any playable rules, three times in four with a card table."""
    return random_rules(rng, players, plain=rng.random() < 0.25)


def random_rules(rng, players, plain=True):
    """Playable rules, by default only rank rules and the oldest switches."""
    names = list(CHOICES)
    names = names[: names.index("jokers")] if plain else names
    while True:
        values = {name: rng.choice(CHOICES[name]) for name in names}
        values["decks"] = rng.choice(["auto", "auto", rng.randint(1, 1 + players // 3)])
        ranks = rng.sample([*ranks_in(values["pack"]), "none", "none"], len(EFFECTS))
        values.update(zip([f"{effect}_rank" for effect in EFFECTS], ranks, strict=True))
        if not plain:
            values |= {"score": "penalty", "exact_limit_resets": False, "at_limit": "end"}
            values["refill"] |= rng.random() < 0.6
            values["cards"] = random_cards(rng, cards_in(values["pack"], values["jokers"]))
            values["call_word"] = rng.choice(["Mau-Mau", "Mau", "Poslední „karta“"])
        rules = Rules(**values)
        with suppress(RulesError):
            rules.check()
            if has_enough_cards(rules, players):
                return rules


def with_choices(round, play, rng):
    """The play with any more cards, demand and swap that `legal` offers."""
    legal, cards = round.legal(), [play.card]
    for group in legal.sets:
        if play.card in group:
            others = list((Counter(group) - Counter(cards)).elements())
            cards += rng.sample(others, rng.randint(0, len(others)))
    if cards[1:]:
        wish = rng.choice(SUITS) if cards[-1] in legal.set_wish else None
        play = replace(play, more=tuple(cards[1:]), wish=wish)
    if cards[-1] in legal.may_demand:
        play = replace(play, demand=rng.choice([None, *legal.ranks]))
    if cards[-1] in legal.may_swap:
        others = [seat for seat, hand in enumerate(round.hands) if hand and seat != play.seat]
        play = replace(play, swap_with=rng.choice([None, *others]))
    return play


def advertised(round):
    """Every draw, pass and single card that `legal` offers the seat on turn, without calls."""
    legal, seat = round.legal(), round.turn
    moves = [Action(seat, "draw")] if legal.can_draw else []
    moves += [Action(seat, "pass")] if legal.can_pass else []
    for card in legal.cards:
        wishes = list(SUITS) if round.effects[card].wish else []
        wishes += [] if card in legal.need_wish else [None]
        moves += [Action(seat, "play", card, wish) for wish in wishes]
    return moves


def random_action(round, rng):
    """Mostly a card. Calls are forgotten, and now and then somebody leaves."""
    if round.is_endless():
        return Action(round.turn, "stop")
    if round.owes_call and rng.random() < 0.5:
        return Action(rng.choice(sorted(round.owes_call)), rng.choice(["call", "call", "miss"]))
    if rng.random() < 0.004:
        return Action(rng.choice([s for s, hand in enumerate(round.hands) if hand]), "leave")
    jumpers = [seat for seat in range(len(round.hands)) if round.can_jump(seat)]
    if jumpers and rng.random() < 0.5:
        return Action(rng.choice(jumpers), "play", round.top, call=rng.random() < 0.8)
    moves = advertised(round)
    plays = [move for move in moves if move.do == "play"]
    move = rng.choice(plays if plays and rng.random() < 0.95 else moves)
    if move.do != "play":
        return move
    return replace(with_choices(round, move, rng), call=rng.random() < 0.8)


def deal(rng, players, rules=CLASSIC):
    shuffle = shuffler(random.Random(rng.random()))
    return Round(
        rules, players, rng.randrange(players), shuffle(full_deck(rules, players)), shuffle
    )


def stacked_deck(hands, top, pile="", rules=CLASSIC):
    """A deck that deals `hands` such as "7H 8S" when the last seat deals."""
    dealt = [card for row in zip(*map(str.split, hands), strict=True) for card in row]
    known = [*dealt, top, *pile.split()]
    return known + list((Counter(full_deck(rules, len(hands))) - Counter(known)).elements())


def read_rule_file(path):
    return settings_from(None, path)
