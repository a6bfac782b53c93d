import json


def test_simulate_is_repeatable(command):
    def wins(seed):
        words = f"simulate --bots normal,random,casual --rounds 60 --preset swiss --seed {seed}"
        result = json.loads(command(*words.split(), "--json")[1])
        assert [seat["bot"] for seat in result["seats"]] == ["normal", "random", "casual"]
        assert sum(seat["wins"] for seat in result["seats"]) == result["rounds"] == 60
        return result

    assert wins(1) == wins(1) != wins(2)
