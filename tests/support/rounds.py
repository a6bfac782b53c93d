"""Rounds to test with: random ones, and ones dealt to order."""

import random
from collections import Counter

from maumau_protocol.cards import ranks_in
from maumau_protocol.rules import CHOICES, CLASSIC, EFFECTS, Rules
from maumau_server.game.pack import can_deal, full_deck, shuffler
from maumau_server.game.round import Round


def random_rules(rng, players):
    while True:
        values = {name: rng.choice(choices) for name, choices in CHOICES.items()}
        values["decks"] = rng.choice(["auto", "auto", rng.randint(1, 1 + players // 3)])
        ranks = rng.sample([*ranks_in(values["pack"]), "none", "none"], len(EFFECTS))
        values.update(zip([f"{effect}_rank" for effect in EFFECTS], ranks, strict=True))
        rules = Rules(**values)
        if can_deal(rules, players):
            return rules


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
