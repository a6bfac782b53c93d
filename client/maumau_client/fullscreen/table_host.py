"""What a table's host can do besides dealing, seating bots and setting the rules."""

from collections.abc import Iterable
from functools import partial

from maumau_protocol import requests
from maumau_protocol.views import TableView

from ..text import rules
from ..tui.dialogs import Confirm, Menu
from ..tui.lists import Item
from .base import Ui
from .rule_forms import TURN_SECONDS

_PACES = {"at_once": 0, "quick": 0.5, "usual": 1.2, "slow": 2, "very_slow": 4}


def open_host_menu(ui: Ui) -> None:
    if table := ui.session.model.table:
        ui.open(Menu(ui, ui.words("key.table_host"), list(_items(ui, table))))


def _items(ui: Ui, table: TableView) -> Iterable[Item]:
    words, model = ui.words, ui.session.model

    def manage(do: str, name: str = "") -> Item:
        return Item(name or words(f"host.{do}"), partial(ui.send, requests.ManageTable(do, name)))

    def submenu(key: str, items: list[Item], note: str = "") -> Item:
        chosen = next((n for n, item in enumerate(items) if item.text == note), 0)
        return Item(f"{words(key)}…", partial(ui.open, Menu(ui, words(key), items, chosen)), note)

    people = [seat for seat in table.seats if not seat.bot and seat.name != model.name]
    if model.round or table.paused_by:
        yield manage("resume" if table.paused_by else "pause")
    if not people and len(table.seats) > 1:
        yield submenu("host.pace", *_paces(ui, table))
    yield submenu("host.turn_time", *_turn_times(ui, table))
    if model.round:
        question = Confirm(ui, words("host.really_call_off"), manage("call_off").action)
        yield Item(words("host.call_off"), partial(ui.open, question))
    elif len(table.seats) > 2:
        yield manage("shuffle")
    if not ui.session.options.solo:
        yield manage("unlock" if table.locked else "lock")
    if present := [manage("pass_host", seat.name) for seat in people if not seat.offline]:
        yield submenu("host.pass_host", present)
    if table.removed:
        yield submenu("host.let_in", [manage("let_in", name) for name in table.removed])


def _paces(ui: Ui, table: TableView) -> tuple[list[Item], str]:
    names = {seconds: ui.words(f"pace.{name}") for name, seconds in _PACES.items()}
    items = [
        Item(name, partial(ui.send, requests.Adjust(bot_delay=s))) for s, name in names.items()
    ]
    return items, names.get(_PACES["usual"] if table.bot_delay is None else table.bot_delay, "")


def _turn_times(ui: Ui, table: TableView) -> tuple[list[Item], str]:
    def choose(seconds: float) -> None:
        ui.send(ui.session.adjustment(turn_seconds=seconds))

    items = [Item(rules.turn_time(ui.words, s), partial(choose, s)) for s in TURN_SECONDS]
    return items, rules.turn_time(ui.words, table.settings.turn_seconds)
