"""What the player can do now. The server says what is legal and what it does; this words it."""

from collections.abc import Iterator, Sequence

from maumau_protocol import events, replies
from maumau_protocol.cards import JOKER, RANKS, Card, rank_of
from maumau_protocol.rules.card_table import cards_of
from maumau_protocol.views import (
    CardNote,
    Legal,
    ReplayStep,
    RoundView,
    SeatView,
    SheetLine,
    TableView,
)

from ..state.model import Model, name_at
from . import rules, tournaments
from .log import about, in_play, pause
from .words import Words


def why_stopped(words: Words, model: Model) -> str | None:
    """Why nothing can be played anywhere."""
    if not model.online:
        return words("goodbye") if model.finale else words.form("offline", model.offline_code)
    if not model.party.paused:
        return None
    how = "organiser" if model.is_organiser else "wait"
    way_on = words.how_to(f"turn.resume.{how}")
    return f"{pause(words, model.party).rstrip('.')}. {way_on}"


def _held_up_here(words: Words, model: Model, table: TableView) -> str | None:
    if not table.paused_by or why_stopped(words, model):
        return why_stopped(words, model)
    how = "host" if model.runs_table else "guest"
    way_on = words.how_to(f"turn.resume.{how}")
    return f"{about(words, 'turn.paused_by', table.paused_by, model.name)} {way_on}"


def _fits(words: Words, model: Model, bare: bool = False) -> str:
    """Such as "hearts, a 9 or a Jack". A `bare` rank has no article."""
    fits = model.hand.fits if model.hand else None
    named: list[str] = []
    if fits and fits.anything:
        return words("turn.anything")
    if fits:
        named = [words.suit(fits.suit)] if fits.suit else []
        for selector in [fits.rank, *fits.also] if fits.rank else fits.also:
            if selector in RANKS or selector == "joker":
                rank = rank_of(JOKER) if selector == "joker" else selector
                named.append(words.rank(rank) if bare else words.one(rank))
            else:
                named += map(words.card, sorted(cards_of(selector)))
    return words.either(dict.fromkeys(named)) if named else ""


def prompt(words: Words, model: Model, table: TableView, round: RoundView) -> str:
    seat = model.seat
    if reason := _held_up_here(words, model, table):
        return reason
    if table.paused:
        return words("turn.paused")
    if table.hurried:
        return words("turn.hurried")
    if seat and seat.stand_in and model.hand:
        return words("turn.stand_in")
    if model.legal:
        what = what_to_do(words, model, round, model.legal)
        return what if round.phase in ("again", "drawn") else words("turn.own", what=what)
    if model.twin:
        return words.how_to("turn.jump_in", card=words.card(model.twin))
    name = name_at(table.players, round.turn)
    other = model.seat_of(name)
    waiting = other is not None and other.offline and not other.stand_in
    whose = words("turn.offline" if waiting else "turn.other", name=name)
    return f"{whose} {words('turn.you_are_next')}" if model.is_next else whose


def what_to_do(words: Words, model: Model, round: RoundView, legal: Legal) -> str:
    if round.phase in ("answer_draw", "answer_skip"):
        return words(
            f"turn.{round.phase if legal.cards else round.phase.replace('answer', 'take')}",
            rank=_fits(words, model),
            bare=_fits(words, model, bare=True),
            cards=words.cards(round.owed),
            count=round.skips or 1,
        )
    if not legal.cards and round.phase == "drawn":
        return words("turn.drawn_misfit")
    if not legal.cards:
        if round.demand:
            return words("turn.not_demanded", rank=words.many(round.demand))
        key = "turn.nothing_follows" if round.phase == "again" else "turn.nothing_fits"
        return words(key, card=words.card(round.top))
    if round.phase == "drawn" and model.hand and model.hand.why_not != "only_drawn_card":
        return words("turn.drawn_any", fits=_fits(words, model))
    if round.phase == "drawn":
        key = "turn.drawn" if legal.can_pass else "turn.drawn_must"
        return words(key, card=words.card(legal.cards[0]))
    return words(
        "turn.again" if round.phase == "again" else "turn.play",
        fits=_fits(words, model),
        draw=words("turn.or_draw") if legal.can_draw else "",
    )


def card_does(words: Words, model: Model, card: Card, calling: bool = False) -> str:
    """Say what playing the card now would do, or why it is refused. Out of turn, give its rule."""
    legal, note = model.choices, model.note_on(card)
    if legal and card not in legal.cards:
        return f"{words.card(card)}: {words.form('does.not_fit', note.why_not if note else '')}"
    if legal and note:
        return set_does(words, model, [card], note, calling)
    return rules.card_line(words, model.rules, card)


def set_does(
    words: Words, model: Model, cards: Sequence[Card], note: CardNote | None, calling: bool = False
) -> str:
    """Say what playing these cards would do. `note` is None until the server has answered."""
    table, round, does = model.table, model.round, "…"
    if note and table and round:
        parts = [*_ending(words, note, calling), *_effects(words, table.players, round, note)]
        nothing = words("does.nothing", next=name_at(table.players, round.next))
        does = ", ".join(parts) or (words("effect.none") if round.waiting else nothing)
    return f"{in_play(words, cards)}: {does}"


def _ending(words: Words, note: CardNote, calling: bool) -> Iterator[str]:
    if note.last in ("wins", "goes_out", "cannot_win", "call_owed"):
        what = words(f"does.{note.last}", place=words.place(note.place))
        yield words("does.needs_call", what=what) if note.needs_call and not calling else what
    if note.doubles:
        yield words("does.doubles")
    if note.bonus:
        yield words("does.bonus", count=note.bonus)
    if note.empties_pile:
        yield words("does.empties_pile")


def _effects(
    words: Words, players: tuple[str, ...], round: RoundView, note: CardNote
) -> Iterator[str]:
    """Word the note's effects, in the order in which they happen."""
    if note.cancels:
        yield words("does.cancels.draw" if round.owed else "does.cancels")
    if note.reverse:
        yield words("does.reverse")
    for seat, count in (note.previous, note.previous_draws), (note.other, note.other_draws):
        if seat is not None:
            yield words("does.draw", next=name_at(players, seat), cards=words.cards(count))
    if note.hands:
        yield words.form("does.hands", note.hands)
    if note.victim is not None:
        key = "skip" if not note.draws else "draw_and_skip" if note.loses_turn else "draw"
        what = words(
            f"does.{key}s" if note.skips > 1 and key != "draw" else f"does.{key}",
            next=name_at(players, note.victim),
            cards=words.cards(note.draws),
            turns=note.skips,
        )
        yield words("does.or_answers", what=what) if note.may_answer else what
    if note.demand:
        yield words("does.demand")
    if note.wish:
        yield words("does.wish")
    if note.cover:
        yield words.form("does.again", note.cover)
    if note.follow:
        yield words.form("does.follow", note.follow)
    if note.another_turn:
        yield words("does.another_turn")


def last_call_is_next(model: Model) -> bool:
    """Whether the player's next call is the one that goes with the last card."""
    hand = model.hand
    if not (model.rules.last_call and hand) or hand.owes_call:
        return False
    sets = hand.legal.sets if hand.legal else ()
    return len(hand.cards) in (1, *map(len, sets))


def watching(words: Words, model: Model, table: TableView, round: RoundView) -> str:
    """Tell someone who holds no cards why they are only watching."""
    if place := _by_name(table, round.out).get(model.name):
        return words("watching.out", place=words.place(place))
    if model.seat and model.seat.out:
        return words("watching.match")
    if model.moves_to:
        return words("waiting.moves_to.later", table=model.moves_to)
    return words("dealt_in_next" if model.seat else "watching")


def catchable(model: Model) -> str | None:
    """Someone else whose missed call this player could catch now."""
    if model.table and model.round and model.hand:
        for seat in model.round.catchable:
            if seat != model.hand.seat:
                return name_at(model.table.players, seat)
    return None


def refusal(words: Words, model: Model, refused: replies.Refused, card: Card | None = None) -> str:
    """Word a refusal. `card` is the one that the player tried, if that is known."""
    note, round, legal = model.note_on(card) if card else None, model.round, model.legal
    if refused.code == "does_not_fit" and note and note.why_not == "not_on_wish" and round:
        return words("not_on_wish", card=words.card(note.card), top=words.card(round.top))
    if refused.code == "stale" and (name := _was_faster(model)):
        return words("faster", name=name)
    key = {"does_not_fit": "does_not_fit", "only_same_rank": "no_answer"}.get(refused.code)
    if key and legal and (fits := _fits(words, model)):
        return words(key, fits=fits)
    return words.form("refused", refused.code, code=refused.code)


def _was_faster(model: Model) -> str | None:
    """Whose move came first, where players race to jump in."""
    if not model.rules.jump_in:
        return None
    for entry in reversed(model.log):
        if isinstance(entry.what, events.Played | events.Drew):
            name = name_at(entry.players, entry.what.seat)
            return name if name != model.name else None
    return None


def hint(words: Words, hint: replies.Hint, players: tuple[str, ...] = (), bot_for: str = "") -> str:
    """Word a hint. With `bot_for`, it is told as what a bot would do in that player's seat."""
    move = words("hint.pass" if hint.do == "pass" else "hint.draw")
    if hint.card:
        move = words("hint.play", card=in_play(words, (hint.card, *hint.more)))
    if hint.wish:
        move = words("hint.wish", move=move, suit=words.suit(hint.wish))
    if hint.demand:
        move = words("hint.demand", move=move, rank=words.many(hint.demand))
    if hint.swap_with is not None and players:
        move = words("hint.swap", move=move, name=name_at(players, hint.swap_with))
    why = words(f"why.{hint.why}") if words.has(f"why.{hint.why}") else ""
    advice = (
        words("replay.bot_move", name=bot_for, move=move) if bot_for else words("hint", move=move)
    )
    return f"{advice} {why}".strip()


def bot_move(words: Words, players: tuple[str, ...], step: ReplayStep) -> str:
    """What a bot would play at this step of a replay."""
    if step.hint is None:
        return words("replay.no_move")
    return hint(words, step.hint, players, bot_for=name_at(players, step.round.turn))


def _after_heat(words: Words, model: Model, table: TableView) -> str:
    tournament = model.tournament
    if tournament and tournament.state in ("over", "cancelled"):
        return tournaments.tournament_state(words, tournament, model.name)
    if not (tournament and tournament.stages and model.seat):
        return words("waiting.done")
    if tournament.format == "league":
        goes_on = model.in_tournament and len(tournament.stages) < tournament.stage_count
        return words("waiting.next_stage" if goes_on else "waiting.done")
    # The table's last update comes before the tournament's, which says who is through.
    stage = tournament.stages[-1]
    undecided = any(heat.table == table.name and not heat.done for heat in stage.heats)
    if len(tournament.stages) == table.stage and (undecided or len(stage.heats) == 1):
        return words("waiting.done")
    return words("waiting.through" if model.in_tournament else "waiting.out")


def between_rounds(words: Words, model: Model, table: TableView) -> str:
    if reason := _held_up_here(words, model, table):
        return reason
    if model.moves_to:
        return words("waiting.moves_to", table=model.moves_to)
    if model.may_go_back:
        way_back = words.how_to("waiting.go_back")
        return f"{_after_heat(words, model, table)} {way_back}"
    if table.stage:
        return _after_heat(words, model, table) if table.winners else words("waiting.automatic")
    if not table.host:
        return words("waiting.no_host")
    if not model.deals_next:
        return words("waiting.host_rematch" if table.winners else "waiting.host", name=table.host)
    if len(table.seats) < 2:
        return words("waiting.alone")
    return words("waiting.rematch" if table.winners else "waiting.start")


def sheet_round(words: Words, line: SheetLine, scored: dict[str, int]) -> str:
    """A line of the score sheet, in sentences."""
    if line.called_off:
        return words("sheet.called_off", number=line.round, name=line.called_off)
    collects = scored.get(line.winner, 0) > 0
    points = ", ".join(
        f"{name} {n}" for name, n in scored.items() if (name == line.winner) == collects
    )
    told = [words("plain.sheet_round", number=line.round, winner=line.winner, points=points)]
    resets = [words("presence.back_to_zero", name=name) for name in line.reset]
    return " ".join([*told, *sheet_news(words, line), *resets])


def sheet_news(words: Words, line: SheetLine) -> Iterator[str]:
    """Mention the round's bonus, which no event in the log does."""
    if line.bonus:
        yield words("sheet.bonus", name=line.winner, count=line.bonus)


def seat_notes(words: Words, model: Model, seat: SeatView) -> list[str]:
    """Such as "you" and "host"."""
    table, round, notes = model.table, model.round, []
    if seat.bot:
        notes.append(words("seat.level", level=words.form("level", seat.bot, level=seat.bot)))
    elif seat.name == model.name:
        notes.append(words("seat.you"))
    if table and table.host == seat.name and sum(not other.bot for other in table.seats) > 1:
        notes.append(words("seat.host"))
    if seat.learning:
        notes.append(words("seat.learning"))
    if seat.offline or seat.stand_in:
        notes.append(absence(words, seat))
    if seat.out:
        notes.append(words("seat.out"))
    elif table and round and not cards_held(model, seat.name):
        place = _by_name(table, round.out).get(seat.name)
        notes.append(in_place(words, place) if place else words("seat.waiting"))
    return notes


def in_place(words: Words, place: int) -> str:
    return words("seat.place", place=words.place(place))


def finish(words: Words, place: int, of: int) -> str:
    """Word a player's place after a round that was played on for places."""
    return words("seat.loser") if place == of else in_place(words, place)


def _by_name(table: TableView, finished: tuple[int, ...]) -> dict[str, int]:
    return {name_at(table.players, seat): place for place, seat in enumerate(finished, 1)}


def places(table: TableView) -> dict[str, int]:
    """Return the last round's places by name, if it was played on for places."""
    return _by_name(table, table.result.places if table.result else ())


def loser(table: TableView) -> str | None:
    return next(reversed(places(table)), None)


def absence(words: Words, seat: SeatView) -> str:
    if seat.removed:
        return words("seat.removed")
    return words("seat.offline" if seat.offline else "seat.stand_in")


def cards_held(model: Model, name: str) -> int:
    """Return how many cards a player holds, or 0 if they are not in a running round."""
    if not (model.table and model.round):
        return 0
    return dict(zip(model.table.players, model.round.counts, strict=False)).get(name, 0)
