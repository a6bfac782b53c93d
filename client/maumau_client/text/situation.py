"""How things stand, in whole sentences: the lobby, the table and the player's hand."""

import math
from collections.abc import Iterator

from maumau_protocol.cards import Card

from ..state.model import in_order, name_at
from ..state.session import Session
from . import party, rules, turn
from .words import Words

_PLAYERS_NAMED = 6


def card_list(words: Words, cards: tuple[Card, ...], by_rank: bool = False) -> str:
    return ", ".join(map(words.card, in_order(cards, by_rank))) or words.cards(0)


def hand(words: Words, session: Session) -> str:
    model = session.model
    if model.hand:
        return words("plain.hand", cards=card_list(words, model.hand.cards, session.choice.by_rank))
    if model.table and model.round:
        return turn.watching(words, model, model.table, model.round)
    return words("refused.round_over")


def waiting_for(words: Words, session: Session) -> str | None:
    """What comes next between rounds."""
    model, table = session.model, session.model.table
    if table is None or session.deals_at_once:
        return None
    held_up = table.paused_by or turn.why_stopped(words, model) or model.moves_to
    if model.deals_next and not held_up:
        start = words("plain.start.solo" if session.options.solo else "plain.start")
        return " ".join([start, *party.split_offer(words, model)])
    return turn.between_rounds(words, model, table)


def look(words: Words, session: Session) -> Iterator[str]:
    model = session.model
    table, round = model.table, model.round
    if table is None:
        yield words("plain.lobby")
        for info in model.lobby.tables if model.lobby else ():
            state = party.table_state(words, info, model.tournament)
            preset, players = rules.preset(words, info.rules), party.table_players(words, info)
            yield words("plain.listed", name=info.name, state=state, preset=preset, players=players)
        yield words("lobby.here", names=", ".join(model.lobby.people if model.lobby else ()))
    elif round is None:
        yield waiting_for(words, session) or ""
    else:
        wish = f" {words('plain.wish', suit=words.suit(round.wish))}" if round.wish else ""
        yield words("plain.top", card=words.card(round.top)) + wish
        if round.demand:
            yield words("plain.demand", rank=words.many(round.demand))
        elif round.follow and not round.wish:
            yield words("plain.follow", card=words.card(round.follow))
        step, count = -1 if round.reversed else 1, len(round.counts)
        seats = [(round.turn + step * n) % count for n in range(1, count)]
        holds = [
            words("plain.holds", name=name_at(table.players, seat), cards=words.cards(held))
            for seat in seats
            if (held := round.counts[seat])
        ]
        yield words("plain.order", players=", ".join(holds[:_PLAYERS_NAMED]))
        for name, waits in zip(table.players, round.waiting, strict=False):
            if waits:
                yield words("plain.waits", name=name, turns=words("turns", count=waits))
        yield hand(words, session)
        if model.choices and model.choices.cards:
            yield words("plain.fits", cards=card_list(words, model.choices.cards))
            for group in model.choices.sets:
                yield words("plain.set", cards=card_list(words, group))
            if turn.last_call_is_next(model):
                yield turn.card_does(words, model, model.choices.cards[0], session.call_with_card)
        prompt = turn.prompt(words, model, table, round)
        if model.turn_ends is not None and model.online:
            seconds = max(0, math.ceil(model.turn_ends - session.clock()))
            prompt += f" {words('plain.seconds', count=seconds)}"
        yield prompt
