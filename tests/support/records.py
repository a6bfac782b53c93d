"""Rounds and records that are made from the rule cases."""

from tests.support import cases
from tests.support.cases import CASES, played
from tests.support.source import ROOT

THREE_PLACES = CASES["play_on: the first out is the winner, and the final card doubles"]
SAMPLES = ROOT / "tests" / "game" / "samples"
RECORDS = {name: cases.record_of_case(case) for name, case in cases.CASES.items()}
WON = RECORDS["going out on a Jack doubles and needs no wish"]


def with_rules(case, **rules):
    return played(case | {"rules": case.get("rules", {}) | rules})
