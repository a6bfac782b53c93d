"""One-time codes with which a new computer takes over a name."""

import hmac
import math
import random

from maumau_protocol.replies import Bye
from maumau_protocol.text import name_key, tidy

from ..clock import Clock
from ..person import Person
from ..refusal import TurnedAway
from ..saved_format import SavedMoveCode
from .party import Party

CODE_SECONDS = 10 * 60
_MOST_CODES = 1000
_WRONG = Bye("wrong_code", "That move code is wrong, used or too old.")


class MoveCodes:
    def __init__(self, party: Party, clock: Clock, chance: random.Random) -> None:
        self._party = party
        self._clock = clock
        self._chance = chance
        # Oldest first. A restart gives each its time afresh.
        self._expiry = dict.fromkeys(party.state.move_codes, clock.real + CODE_SECONDS)

    def issue(self, person: Person, by: Person | None = None) -> str:
        """Any earlier code for that name stops working."""
        digits = f"{self._chance.randrange(10**6):06}"
        code = SavedMoveCode(person.name, person.token_hash, digits, by.name if by else "")
        others = [old for old in self._expiry if name_key(old.name) != name_key(person.name)]
        self._expiry[code] = self._clock.real + CODE_SECONDS
        self._keep([*others[1 - _MOST_CODES :], code])
        return code.code

    def find(self, name: str, typed: str) -> SavedMoveCode:
        digits = "".join(str(int(char)) for char in tidy(typed) if char.isdecimal())
        for code, expiry in self._expiry.items():
            fits = name_key(code.name) == name_key(name) and self._clock.real < expiry
            if fits and hmac.compare_digest(code.code, digits):
                return code
        raise TurnedAway(_WRONG)

    def spend(self, code: SavedMoveCode) -> None:
        self._keep([other for other in self._expiry if other != code])

    def void_those_by(self, organiser: str) -> None:
        self._keep([code for code in self._expiry if code.by != organiser])

    def deadline(self) -> float:
        return next(iter(self._expiry.values()), math.inf)

    def tick(self) -> None:
        if self.deadline() <= self._clock.real:
            self._keep([code for code, end in self._expiry.items() if end > self._clock.real])

    def _keep(self, codes: list[SavedMoveCode]) -> None:
        self._expiry = {code: self._expiry[code] for code in codes}
        self._party.change(move_codes=tuple(codes))
