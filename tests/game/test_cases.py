import json

import pytest

from tests.support.cases import CASES, expected, record_of_case


@pytest.mark.parametrize("name", CASES)
def test_rule_case(name, command, tmp_path):
    case, path = CASES[name], tmp_path / "round.jsonl"
    path.write_text(json.dumps(record_of_case(case)))
    code, printed, _ = command("replay", path, "--json")
    assert json.loads(printed) == expected(case)
    assert code == ("refused" in case["then"])
