"""The table of all actions. Keys, footer, menu, help and typed commands all come from here."""

from collections.abc import Iterable

from ..state.session import Session
from . import hosting, own, party, playing, results, seating, tournament
from .action import Action, ActionName
from .mode import Mode

# The menu has a heading for each group but the first: the text "group.NAME".
GROUPS = {
    "play": [*playing.ACTIONS, *seating.ACTIONS],
    "host": hosting.ACTIONS,
    "results": results.ACTIONS,
    "tournament": tournament.ACTIONS,
    "party": party.ACTIONS,
    "own": own.ACTIONS,
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}


def perform(mode: Mode, name: ActionName, argument: str = "") -> None:
    ACTIONS[name].perform(mode, argument)


def offered(session: Session, among: Iterable[ActionName] = ACTIONS) -> list[Action]:
    """Return the actions that are possible now. Of two with the same key, the first wins."""
    found: dict[str, Action] = {}
    for name in among:
        if (action := ACTIONS[name]).refusal(session) is None:
            found.setdefault(action.first_key or name, action)
    return list(found.values())


def action_for_key(session: Session, key: str, among: Iterable[ActionName]) -> Action | None:
    """Return the key's first possible action, or else the nearest, which can say why not."""
    meant = [ACTIONS[name] for name in among if key in ACTIONS[name].all_keys]
    possible = (action for action in meant if not action.refusal(session))
    return next(possible, None) or max(meant, key=lambda a: a.needs_met(session), default=None)
