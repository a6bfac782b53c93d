"""What a player stands to lose: the questions that come before a score is wiped or given up."""

from maumau_protocol.views import Settings

from ..state.model import Model
from .words import Words


def cost_of_hand(words: Words, model: Model) -> str:
    """What giving up the hand would cost. Empty without one."""
    if not model.hand:
        return ""
    cards = model.rules.card_table()
    worth = sum(cards[card].points for card in model.hand.cards if card in cards)
    cost = words.form("stakes.hand", model.rules.score, count=worth)
    can_double = any(effect.doubles for effect in cards.values())
    return f"{cost} {words('stakes.doubles')}" if can_double else cost


def cost_of_leaving(words: Words, model: Model) -> str:
    """Say what leaving would cost in the round and the match. Empty if it costs nothing."""
    match = words("stakes.match") if model.in_match else ""
    return f"{cost_of_hand(words, model)} {match}".strip()


def cost_of_starting(words: Words, model: Model) -> str:
    """Say what starting a tournament costs an entrant, who thereby leaves their table by choice."""
    cost = cost_of_leaving(words, model) if model.in_tournament else ""
    return cost and f"{words('tournament.starter_pays')} {cost}"


def before_leaving(words: Words, model: Model) -> str | None:
    cost = cost_of_leaving(words, model)
    return f"{words('confirm.leave')} {cost}" if cost else None


def before_withdrawing(words: Words, model: Model) -> str:
    if model.tournament_state == "open":
        return words("confirm.withdraw.open")
    league = model.tournament is not None and model.tournament.format == "league"
    return words("confirm.leave_league" if league else "confirm.withdraw")


def before_calling_off(words: Words, model: Model) -> str | None:
    if not model.round:
        return None
    if model.round.free_call_off:
        return words("confirm.call_off")
    return f"{words('confirm.call_off.late')} {cost_of_hand(words, model)}".strip()


def before_new_settings(words: Words, model: Model, wanted: Settings) -> str | None:
    """Return the question to ask if these settings would clear a score, or else None."""
    table = model.table
    if not table or table.winners or not any(seat.place for seat in table.seats):
        return None
    if table.settings.match_terms() == wanted.match_terms():
        return None
    if not table.settings.is_match:
        return words("confirm.new_score")
    company = any(seat.place and not seat.bot and seat.name != model.name for seat in table.seats)
    return words("confirm.new_match" if company else "confirm.new_match.bots")
