import re

import pytest

from maumau_protocol.rules import Rules
from tests.support.situations import after_a_round, both


def test_the_help_between_rounds_has_the_keys_that_work_there(tmp_path):
    ann, _ = both(after_a_round, tmp_path)
    caps = set(re.findall(r"(?:^ |  )([A-Z]|1-9)  ", ann.press("?"), re.M))
    assert caps >= set("BXRGZ") and not caps & {"D", "M", "1-9"}


def test_the_help_has_this_tables_rules(playing):
    _, ann, _ = playing(rules=Rules(stack_draws=True, reverse_rank="10"))
    assert "10: play changes direction." in ann.press("?")
    assert ann.link.fingerprint in ann.press("end")


@pytest.mark.parametrize(("call", "keys"), [("off", ""), ("timed", "M"), ("catch", "M")])
def test_the_help_lists_only_the_calling_keys_of_this_table(dealt_with, call, keys):
    _, ann, _ = dealt_with(Rules(hand_size=2, call=call), "10H KS", "7H 8C", size=(70, 50))
    assert "".join(re.findall("^ ([MCH])  ", ann.press("?"), re.M)) == keys
