import random

import pytest

from maumau_protocol.rules import PRESETS
from tests.support.forms import pick_in_form
from tests.support.party import Party
from tests.support.picking import pick


@pytest.mark.parametrize("seed", range(4))
def test_no_keys_in_the_editor_lead_to_rules_that_cannot_be_played(sit, seed):
    rng = random.Random(seed)
    ann = sit(Party(PRESETS[rng.choice(["classic", "pesten", "switch", "101"])]))
    pick_in_form(ann, "What cards do", "enter")
    form = ann.ui._overlays[0]
    for _ in range(200):
        ann.press(rng.choice(["down", "down", "down", "up", "right", "right", "right", "pagedown"]))
        if rng.random() < 0.1 and len(form.title()) > 2:
            ann.press("escape")
        form.settings.rules.check()
    assert form.settings != ann.model.table.settings


def test_a_long_line_of_the_card_list_is_told_in_full(sit):
    ann = sit(Party())
    ann.press("r")
    pick(ann, "What cards do", "enter")
    assert "20 points" in " ".join(pick(ann, "Jack").split())
