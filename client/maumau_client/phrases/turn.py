"""What the player can do now. The server says what is legal; this only describes it."""

from maumau_protocol import replies
from maumau_protocol.cards import Card, rank_of, suit_of
from maumau_protocol.rules import Rules
from maumau_protocol.views import RoundView, SeatView, TableView

from ..model import Model, name_at
from ..words import Words
from . import party


def _fits(words: Words, round: RoundView, rules: Rules) -> str:
    top, wild = rank_of(round.top), rules.wish_rank
    ranks = [top] if top != wild else []
    if wild != "none" and (top != wild or rules.wish_on_wish):
        ranks.append(wild)
    return words.either([words.suit(round.wish or suit_of(round.top)), *map(words.one, ranks)])


def prompt(words: Words, model: Model, table: TableView, round: RoundView) -> str:
    legal, seat = model.legal, model.seat
    if table.paused:
        return words("turn.paused")
    if table.hurried:
        return words("turn.hurried")
    if seat and seat.stand_in and model.hand:
        return words("turn.stand_in")
    if legal is None:
        name = name_at(table.players, round.turn)
        other = model.seat_of(name)
        waiting = other is not None and other.offline and not other.stand_in
        return words("turn.offline" if waiting else "turn.other", name=name)
    if round.phase in ("answer_draw", "answer_skip"):
        key = f"turn.{round.phase if legal.cards else round.phase.replace('answer', 'take')}"
        rank = rank_of(round.top)
        return words(
            key, rank=words.one(rank), bare=words.rank(rank), cards=words.cards(round.owed)
        )
    if not legal.cards:
        key = "turn.nothing_follows" if round.phase == "again" else "turn.nothing_fits"
        return words(key, card=words.card(round.top))
    if round.phase == "drawn":
        return words("turn.drawn", card=words.card(legal.cards[0]))
    return words(
        "turn.again" if round.phase == "again" else "turn.play",
        fits=_fits(words, round, table.settings.rules),
        draw=words("turn.or_draw") if legal.can_draw else "",
    )


def card_does(words: Words, model: Model, table: TableView, round: RoundView, card: Card) -> str:
    rules, legal = table.settings.rules, model.legal
    effect = rules.effect_of(card)
    last = model.hand is not None and len(model.hand.cards) == 1
    if legal and card not in legal.cards:
        key = "not_fit"
    elif last and (effect == "again" or (effect == "wish" and not rules.finish_on_wish)):
        key = "cannot_win"
    elif last:
        key = "wins"
    elif (effect == "draw" and rules.stack_draws) or (effect == "skip" and rules.stack_skips):
        key = f"stacked_{effect}"
    else:
        key = effect or ("nothing" if legal else "plain")
    target = name_at(table.players, round.next) if legal else words("the_next")
    cards = words.cards(rules.draw_count + (round.owed if legal else 0))
    return f"{words.card(card)}: {words(f'does.{key}', next=target, cards=cards)}"


def catchable(model: Model) -> str | None:
    """Someone else whose missed call this player could catch now."""
    if model.table and model.round and model.hand:
        for seat in model.round.catchable:
            if seat != model.hand.seat:
                return name_at(model.table.players, seat)
    return None


def refusal(words: Words, model: Model, refused: replies.Refused) -> str:
    if refused.code == "does_not_fit" and model.table and model.round:
        return words("does_not_fit", fits=_fits(words, model.round, model.table.settings.rules))
    return words.form("refused", refused.code, code=refused.code)


def hint(words: Words, hint: replies.Hint) -> str:
    if hint.card and hint.wish:
        return words("hint.wish", card=words.card(hint.card), suit=words.suit(hint.wish))
    if hint.card:
        return words("hint.play", card=words.card(hint.card))
    return words("hint.pass" if hint.do == "pass" else "hint.draw")


def between_rounds(words: Words, model: Model, table: TableView) -> str:
    if table.stage and not table.winners:
        return words("waiting.automatic")
    if table.stage:
        tournament = model.tournament
        if tournament and tournament.champion:
            return party.tournament_state(words, tournament, model.name)
        final = tournament and tournament.stages and party.is_final(tournament.stages[-1])
        if final or not model.seat:
            return words("waiting.done")
        return words("waiting.through" if model.in_tournament else "waiting.out")
    if not table.host:
        return words("waiting.no_host")
    if not model.is_host:
        return words("waiting.host_rematch" if table.winners else "waiting.host", name=table.host)
    if len(table.seats) < 2:
        return words("waiting.alone")
    return words("waiting.rematch" if table.winners else "waiting.start")


def seat_notes(words: Words, model: Model, seat: SeatView) -> list[str]:
    """Such as "you" and "host"."""
    table = model.table
    if seat.bot:
        notes = [words("seat.level", level=words.form("level", seat.bot, level=seat.bot))]
    else:
        notes = [words("seat.you")] * (seat.name == model.name)
        notes += [words("seat.host")] * (table is not None and table.host == seat.name)
        notes += [absence(words, seat)] * (seat.offline or seat.stand_in)
    waits = table is not None and model.round is not None and not cards_held(model, seat.name)
    return notes + [words("seat.waiting")] * waits


def absence(words: Words, seat: SeatView) -> str:
    return words("seat.offline" if seat.offline else "seat.stand_in")


def cards_held(model: Model, name: str) -> int:
    """In the running round: 0 for someone who is not in it."""
    if not (model.table and model.round):
        return 0
    return dict(zip(model.table.players, model.round.counts, strict=False)).get(name, 0)
