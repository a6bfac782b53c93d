"""The actions of a round: choosing cards, playing, drawing and calling."""

from maumau_protocol import requests

from ..state.hand_choice import NUMBER_KEYS
from ..state.plays import Draft
from ..state.session import Session
from ..text import situation, turn
from . import needs
from .action import Action
from .mode import Mode
from .needs import DEALT_IN, ONLINE


def _takes_moves(session: Session) -> bool:
    return session.model.takes_moves


def _could_draw(session: Session) -> bool:
    """Also while the player waits, so that the footer keeps still from turn to turn."""
    legal = session.model.choices
    return _takes_moves(session) and (legal is None or legal.can_draw)


def _step(mode: Mode, direction: str) -> None:
    mode.session.choice.step(1 if direction == "right" else -1)


def _next_fitting(mode: Mode, direction: str) -> None:
    mode.session.choice.next_fitting(1 if direction == "right" else -1)


def _pick(mode: Mode, argument: str) -> None:
    """Pick the chosen card's whole set. After that, take single cards out or put them on top."""
    choice = mode.session.choice
    if not choice.picked:
        choice.pick(choice.indexes(choice.set_on_offer()))
    elif choice.chosen in choice.picked:
        choice.pick([index for index in choice.picked if index != choice.chosen])
    elif choice.chosen in choice.playable():
        choice.pick([*choice.picked, choice.chosen])
    else:
        raise mode.failure("refused.not_a_set")
    if choice.picked:
        mode.preview(choice.draft().cards)


def _pick_label(session: Session) -> str:
    choice = session.choice
    if not choice.picked:
        return ""
    return "take_out" if choice.chosen in choice.picked else "put_on_top"


def touch_card(mode: Mode, index: int) -> None:
    """A number key or a click plays its card, unless a set is being picked."""
    mode.session.choice.chosen = index
    (_PICK_SET if mode.session.choice.picked else _PLAY).perform(mode)


def _number(mode: Mode, key: str) -> None:
    """A learner may take the key for a card's rank, so for them it only chooses the card."""
    choice, model = mode.session.choice, mode.session.model
    if (index := choice.numbered().get(key)) is None:
        raise mode.failure("no_such_number" if model.choices else "refused.not_your_turn")
    if (model.learning or mode.session.tips) and not choice.picked:
        choice.chosen = index
        mode.tell(mode.words("enter_plays", card=mode.words.card(choice.cards[index])))
    else:
        touch_card(mode, index)


def _next_numbers(mode: Mode, argument: str) -> None:
    choice = mode.session.choice
    choice.chosen = choice.groups()[1][0]


def _call(mode: Mode, argument: str) -> None:
    mode.session.call()
    if (
        mode.session.call_with_card and mode.words.spoken
    ):  # The full screen shows it under the hand.
        mode.tell(mode.words("armed"))


def _jump_in(mode: Mode, argument: str) -> None:
    if twin := mode.session.model.twin:
        mode.play(Draft((twin,)))


def _really_draw(mode: Mode, argument: str) -> str | None:
    legal = mode.session.model.choices
    return mode.words("confirm.draw") if legal and legal.cards and legal.can_draw else None


def _really_pass(mode: Mode, argument: str) -> str | None:
    legal = mode.session.model.choices
    return mode.words("confirm.pass") if legal and legal.cards else None


_PLAY = Action(
    name="play",
    run=lambda mode, typed: mode.views.play(typed),
    needs=(*DEALT_IN, ONLINE, needs.NOT_PAUSED),
    keys={"enter": "", " ": ""},
    now=_takes_moves,
    in_menu=False,
    typed=False,  # A card's name is its own command.
)
_PICK_SET = Action(
    name="pick_set",
    run=_pick,
    needs=(*DEALT_IN, needs.SET),
    key=" ",
    now=_takes_moves,
    variant=_pick_label,
    in_menu=False,
    typed=False,
)

ACTIONS = [
    Action(
        name="choose_card",
        run=_step,
        needs=DEALT_IN,
        keys={"left": "left", "right": "right"},
        cap="←→",
        now=lambda session: True,
        in_menu=False,
        typed=False,
    ),
    Action(
        name="next_fitting",
        run=_next_fitting,
        needs=DEALT_IN,
        keys={"up": "left", "down": "right"},
        cap="↑↓",
        in_menu=False,
        typed=False,
    ),
    _PICK_SET,
    _PLAY,
    Action(
        name="unpick_set",
        run=lambda mode, _: mode.session.choice.pick([]),
        needs=(*DEALT_IN, needs.PICKING),
        key="escape",
        cap="Esc",
        now=_takes_moves,
        in_menu=False,
        typed=False,
    ),
    Action(
        name="more_numbers",
        run=_next_numbers,
        needs=(*DEALT_IN, needs.MANY_FIT),
        key="0",
        now=_takes_moves,
        in_menu=False,
        typed=False,
    ),
    Action(
        name="number",
        run=_number,
        needs=DEALT_IN,
        keys={key: key for key in NUMBER_KEYS},
        cap="1-9",
        in_menu=False,
        typed=False,
    ),
    Action(
        name="pass",
        run=lambda mode, _: mode.session.move(requests.Pass),
        needs=(*DEALT_IN, ONLINE, needs.MAY_PASS),
        asks_after_key=_really_pass,
        key="d",
        now=_takes_moves,
    ),
    Action(
        name="draw",
        run=lambda mode, _: mode.session.move(requests.Draw),
        needs=(*DEALT_IN, ONLINE),
        asks_after_key=_really_draw,
        key="d",
        now=_could_draw,
    ),
    Action(
        name="call",
        run=_call,
        needs=(*DEALT_IN, needs.CALLS),
        key="m",
        now=_takes_moves,
        variant=lambda session: "last" if turn.last_call_is_next(session.model) else "",
    ),
    Action(
        name="jump_in",
        run=_jump_in,
        needs=(*DEALT_IN, ONLINE, needs.TWIN),
        key="j",
        now=_takes_moves,
    ),
    Action(
        name="catch",
        run=lambda mode, _: mode.send(requests.Catch()),
        needs=(*DEALT_IN, needs.MISSED_CALL),
        key="c",
        now=_takes_moves,
    ),
    Action(
        name="hint",
        run=lambda mode, _: mode.send(requests.AskHint()),
        needs=(*DEALT_IN, needs.HINTS),
        key="h",
        now=_takes_moves,
    ),
    Action(
        name="hand",
        run=lambda mode, _: mode.note("", [situation.hand(mode.words, mode.session)]),
        in_menu=False,
    ),
    Action(
        name="look",
        run=lambda mode, _: mode.note("", list(situation.look(mode.words, mode.session))),
        in_menu=False,
    ),
]
