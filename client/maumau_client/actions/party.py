"""The actions that concern everyone: chat, leaving a table, organising, and the standby."""

from maumau_protocol import organiser, requests

from ..text import party, stakes, tournaments
from . import needs
from .action import Action, Argument
from .mode import Mode
from .needs import COMPANY

_REACTION_KEYS = dict(zip("+-*!=", requests.REACTIONS, strict=True))
# Czech, French and Belgian keyboards have these signs on the keys of those digits.
_DIGIT_UNDER_SIGN = {"+": "1", "-": "6", "!": "8"}


def _talk(mode: Mode, text: str) -> None:
    if text.strip():
        mode.send(requests.Say(text))
    else:
        mode.views.talk()


def _react_by_key(mode: Mode, sign: str) -> None:
    """Where the player may have meant a card's number, they get the list of reactions instead."""
    unclear = _DIGIT_UNDER_SIGN.get(sign) in mode.session.choice.numbered()
    _REACT.perform(mode, "" if unclear else _REACTION_KEYS[sign])


def _really_leave(mode: Mode, argument: str) -> str | None:
    model = mode.session.model
    in_heat = model.seat and model.table and model.table.stage and not model.table.winners
    if in_heat and model.in_tournament:
        return stakes.before_withdrawing(mode.words, model)
    return stakes.before_leaving(mode.words, model)


def _organise(mode: Mode, line: str) -> None:
    if line.lower() in ("", "help", "?"):
        mode.views.organiser()
    else:
        mode.organise(organiser.parse(line))


def _really_organise(mode: Mode, line: str) -> str | None:
    """A command asks first if it has a text "organiser.really.WORD", or ".WORD.ARGUMENT"."""
    command = organiser.parse(line)
    if command.confirm or not organiser.is_word(command.do):
        return None
    if organiser.SYNTAX[command.do].argument and not command.argument:
        return None
    left_out = tournaments.not_entered(mode.words, mode.session.model.tournament)
    starts = (command.do, command.argument.lower()) == ("tournament", "start")
    if starts and left_out and mode.has_reader:
        return f"{left_out} {mode.words('confirm.start_without')}"
    key = f"organiser.really.{command.do}"
    for text in (f"{key}.{command.argument.lower()}", key):
        if mode.words.has(text):
            return mode.words(text, name=command.argument)
    return None


def _offer_standby(mode: Mode, argument: str) -> None:
    assert mode.session.hosting
    mode.send(mode.session.hosting.offer())
    mode.tell(mode.words("standby.offered"), "good")


def _take_over(mode: Mode, argument: str) -> None:
    assert mode.session.hosting
    mode.session.hosting.take_over()


def _really_take_over(mode: Mode, argument: str) -> str | None:
    return mode.session.hosting.take_over_question if mode.session.hosting else None


_REACT = Action(
    name="react",
    run=lambda mode, reaction: mode.send(requests.React(reaction)),
    needs=(COMPANY,),
    takes=Argument(
        options=lambda mode: {r: mode.words(f"reaction.{r}") for r in requests.REACTIONS}
    ),
)

ACTIONS = [
    Action(
        name="talk",
        run=_talk,
        needs=(COMPANY,),
        words_may_follow=True,
        key="t",
        now=lambda session: True,
    ),
    _REACT,
    Action(
        name="react_key",
        run=_react_by_key,
        needs=(COMPANY,),
        keys={sign: sign for sign in _REACTION_KEYS},
        cap="".join(_REACTION_KEYS),
        in_menu=False,
        typed=False,
    ),
    Action(
        name="leave",
        run=lambda mode, _: mode.send(requests.Leave()),
        needs=(COMPANY, needs.TABLE),
        asks=_really_leave,
        asks_after_key=lambda mode, _: (
            mode.words("confirm.leave") if mode.session.model.seat else None
        ),
        key="l",
        now=needs.UNSEATED.holds,
    ),
    Action(
        name="organise",
        run=_organise,
        needs=(COMPANY, needs.ORGANISER),
        words_may_follow=True,
        asks=_really_organise,
        key="a",
        now=lambda session: not session.model.hand,
    ),
    Action(
        name="server",
        run=lambda mode, _: mode.note("", party.about_server(mode.words, mode.session)),
        needs=(COMPANY,),
    ),
    Action(name="move", run=lambda mode, _: mode.fetch(requests.AskMoveCode()), needs=(COMPANY,)),
    Action(
        name="take_over",
        run=_take_over,
        needs=(needs.HOST_SILENT,),
        asks=_really_take_over,
        now=lambda session: True,
    ),
    Action(
        name="standby",
        run=_offer_standby,
        needs=(COMPANY, needs.GUEST),
        asks=lambda mode, _: mode.words("standby.offer"),
    ),
]
