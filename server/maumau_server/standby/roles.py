"""Which computer hosts the party: one state machine, without I/O.

    standby ── try_hosting ──► trial ── step_back ──► standby
    standby, trial, retired ── take_over ──► host
    host ── hand_over, meet ──► retired
    any role ── follow ──► standby

A computer has at most one *partner*: a host's standby, or a standby's host. The two share a code,
and stay partners when they swap roles, until one dismisses or replaces the other.

- Only `take_over` makes a host, and it raises the *generation*.
- Whoever takes over writes a *deed*: the new generation, sealed with the partners' code. Whoever
  ends a partnership writes one for all generations. Deeds travel with the party, and are public.
- A host retires when it is shown a deed for a later generation that is sealed with its present
  code. So it yields to its partner and to those who came after, and never to a former standby.
"""

import hmac
from dataclasses import replace
from typing import Annotated, Self

from maumau_protocol.codec import MAX_NUMBER
from maumau_protocol.replies import Standby
from maumau_protocol.schema import schema

HOST, STANDBY, TRIAL, RETIRED = ROLES = "host", "standby", "trial", "retired"
_DEEDS_KEPT = 32
_FOR_GOOD = MAX_NUMBER  # The generation on the deed that ends a partnership.


@schema
class Invitation:
    code: str
    name: str | None = None  # Of the guest whom it is for.


@schema
class Partner:
    code: str
    key: str | None  # None: no client is to trust it.
    addresses: tuple[str, ...]
    name: str | None = None  # As in its invitation.


@schema
class Deed:
    generation: int
    seal: str


def deed(code: str, generation: int) -> Deed:
    return Deed(generation, hmac.digest(code.encode(), b"%d" % generation, "sha256").hex())


@schema
class RoleState:
    """Where one computer stands in the party. Each verb returns the next state."""

    role: Annotated[str, ROLES] = HOST
    generation: int = 0
    partner: Partner | None = None
    invitation: Invitation | None = None
    deeds: tuple[Deed, ...] = ()

    @property
    def serves(self) -> bool:
        return self.role in (HOST, TRIAL)

    def has_taken_over_with(self, code: str) -> bool:
        return self.role == HOST and any(each == deed(code, each.generation) for each in self.deeds)

    def for_clients(self, name: str | None, live: bool) -> Standby:
        """Whom they may trust beside this server. A `live` standby has every move.

        A standby on trial keeps its host's generation. So a host sends its players to a standby
        that has fallen behind only from the next generation, which takes a person's word. Any
        other server has its partner's generation already.
        """
        if self.partner is None:
            return Standby()
        lowest = self.generation + 1 if self.role == HOST and not live else self.generation
        return Standby(name, self.partner.addresses, self.partner.key, lowest)

    # A host and its standby

    def invite(self, invitation: Invitation | None) -> Self:
        return replace(self, invitation=invitation)

    def codes_for(self, key: str, own_key: str) -> list[Invitation]:
        """Those with which the computer that has this key may follow."""
        codes = [self.invitation] if self.invitation else []
        # A partner with our own key dates from format 1, and now comes with one of its own.
        if self.partner and self.partner.key in (key, own_key):
            codes.append(Invitation(self.partner.code, self.partner.name))
        return codes

    def admit(self, standby: Partner) -> Self:
        """It has proved one of its codes."""
        host = self.take_over()
        if host.invitation and standby.code == host.invitation.code:
            host = host.dismiss().invite(None)
        return replace(host, partner=standby)

    def dismiss(self) -> Self:
        if self.partner is None:
            return self
        # By two, to outrank a partner that is cut off and takes over at the same time.
        host = self.take_over()._rise(2)
        return replace(host, partner=None, deeds=(*host.deeds, deed(self.partner.code, _FOR_GOOD)))

    def follow(self, host: Partner, generation: int, deeds: tuple[Deed, ...]) -> Self:
        return type(self)(STANDBY, generation, host, None, deeds)

    def dismissed(self) -> Self:
        """It keeps the code, so that it yields to the party even if someone makes it a host."""
        partner = self.partner and replace(self.partner, key=None)
        return replace(self, role=RETIRED, partner=partner, invitation=None)

    # Changing hosts

    def try_hosting(self) -> Self:
        """The host is silent, but nobody has said that it is gone."""
        return replace(self, role=TRIAL)

    def step_back(self) -> Self:
        """The host has answered, or this server has been stopped."""
        return replace(self, role=STANDBY) if self.role == TRIAL else self

    def take_over(self) -> Self:
        """On the host's word or a person's, or because players have come to a trial."""
        return self if self.role == HOST else replace(self._rise(1), role=HOST)

    def hand_over(self) -> Self:
        """If the standby is then not seen to host, `take_over` outranks it."""
        return replace(self, role=RETIRED, generation=self.generation + 1)

    def meet(self, address: str, key: str, deeds: tuple[Deed, ...]) -> Self | None:
        """Another server hosts. None if that gives it no better right than this one has."""
        if (partner := self.partner) is None:
            return None
        if self.role == TRIAL and key == partner.key:
            return self.step_back()
        valid = [each.generation for each in deeds if each == deed(partner.code, each.generation)]
        # A retired server also yields to its own generation, which `hand_over` has raised already.
        if max(valid, default=-1) < self.generation + (self.role != RETIRED):
            return None
        moved = replace(partner, addresses=(address,))
        generation = max(set(valid) - {_FOR_GOOD}, default=self.generation)
        return replace(self, role=RETIRED, generation=generation, partner=moved)

    def after_lost_write(self) -> Self:
        """The disk did not take the last change of roles, so only a person can make it host."""
        return self.hand_over().dismissed()

    def _rise(self, by: int) -> Self:
        generation = self.generation + by
        new = (deed(self.partner.code, generation),) if self.partner else ()
        return replace(self, generation=generation, deeds=(self.deeds + new)[-_DEEDS_KEPT:])
