"""Which computer hosts the party: one state machine, without I/O.

    standby ── try_hosting ──► trial ── step_back ──► standby
    standby, trial, retired ── take_over ──► host
    host ── hand_over, meet ──► retired
    any role ── follow ──► standby

A computer has at most one *partner*: a host's standby, or a standby's host. The two share a code,
and stay partners when they swap roles, until one dismisses or replaces the other.

- Only `take_over` makes a host, and it raises the *generation*.
- A new host proves that it took over by signing its generation with the partners' code. A host
  that ends a partnership signs the highest possible generation. These *signed generations* move
  with the party, and anyone may ask for them.
- A host retires when it sees a later generation that is signed with its present code. So it yields
  to its partner and to the hosts that came after it, but never to a former standby.
"""

import hmac
from dataclasses import replace
from typing import Annotated, Self

from maumau_protocol.codec import MAX_NUMBER
from maumau_protocol.replies import Standby
from maumau_protocol.schema import schema

HOST, STANDBY, TRIAL, RETIRED = ROLES = "host", "standby", "trial", "retired"
_SIGNED_GENERATIONS_KEPT = 32
# The generation that a host signs when it ends a partnership. It outranks every real one.
_PARTNERSHIP_ENDED = MAX_NUMBER


@schema
class Invitation:
    code: str
    name: str | None = None  # The guest for whom the code was made, if it was made for one.


@schema
class Partner:
    code: str
    key: str | None  # Its TLS key, or None if clients must no longer trust it.
    addresses: tuple[str, ...]
    name: str | None = None  # The guest named in its invitation.


@schema
class SignedGeneration:
    generation: int
    seal: str  # The signature: an HMAC of the generation, keyed with the partners' code.


def sign_generation(code: str, generation: int) -> SignedGeneration:
    return SignedGeneration(
        generation, hmac.digest(code.encode(), b"%d" % generation, "sha256").hex()
    )


def _generations_signed_with(code: str, signed: tuple[SignedGeneration, ...]) -> list[int]:
    return [each.generation for each in signed if each == sign_generation(code, each.generation)]


@schema
class RoleState:
    """One computer's role in the party. Each transition returns the next state."""

    role: Annotated[str, ROLES] = HOST
    generation: int = 0
    partner: Partner | None = None
    invitation: Invitation | None = None
    # The signed generations. "deeds" is their name in `standby.json` and between servers.
    deeds: tuple[SignedGeneration, ...] = ()

    @property
    def serves(self) -> bool:
        return self.role in (HOST, TRIAL)

    def has_taken_over_with(self, code: str) -> bool:
        """Whether this computer became the host after following with this code."""
        return self.role == HOST and bool(_generations_signed_with(code, self.deeds))

    def for_clients(self, name: str | None, live: bool) -> Standby:
        """Build the message that tells clients which other server to trust, from which generation.

        A `live` standby has every move, so clients may go to it even on trial, when it still has
        the host's generation. One that has fallen behind is trusted only from the next generation,
        which it reaches only if a person confirms the take-over. A server in any other role already
        has its partner's generation.
        """
        if self.partner is None:
            return Standby()
        lowest = self.generation + 1 if self.role == HOST and not live else self.generation
        return Standby(name, self.partner.addresses, self.partner.key, lowest)

    # A host and its standby

    def invite(self, invitation: Invitation | None) -> Self:
        return replace(self, invitation=invitation)

    def codes_for(self, key: str, own_key: str) -> list[Invitation]:
        """List the codes with which the computer that has `key` may follow this host."""
        codes = [self.invitation] if self.invitation else []
        # In format 1 all of a party's computers shared one key. A partner that was stored with our
        # key has since made its own, so its key cannot be checked.
        if self.partner and self.partner.key in (key, own_key):
            codes.append(Invitation(self.partner.code, self.partner.name))
        return codes

    def admit(self, standby: Partner) -> Self:
        """Make `standby` the partner, after it has proved that it knows one of `codes_for`."""
        host = self.take_over()
        if host.invitation and standby.code == host.invitation.code:
            host = host.dismiss().invite(None)
        return replace(host, partner=standby)

    def dismiss(self) -> Self:
        """End the partnership, if there is one."""
        if self.partner is None:
            return self
        # Raise the generation by two, to outrank a partner that is cut off and takes over at the
        # same time.
        host = self.take_over()._raise_generation(2)
        ended = sign_generation(self.partner.code, _PARTNERSHIP_ENDED)
        return replace(host, partner=None, deeds=(*host.deeds, ended))

    def follow(self, host: Partner, generation: int, signed: tuple[SignedGeneration, ...]) -> Self:
        return type(self)(role=STANDBY, generation=generation, partner=host, deeds=signed)

    def dismissed(self) -> Self:
        """Retire, because the host has dismissed this standby.

        The code is kept, so that this computer still yields to the party's real host if someone
        makes it host again.
        """
        partner = self.partner and replace(self.partner, key=None)
        return replace(self, role=RETIRED, partner=partner, invitation=None)

    # Changing hosts

    def try_hosting(self) -> Self:
        """Host on trial: the host is silent, but nobody has confirmed that it is gone."""
        return replace(self, role=TRIAL)

    def step_back(self) -> Self:
        """End a trial, because the host has answered or this server was stopped."""
        return replace(self, role=STANDBY) if self.role == TRIAL else self

    def take_over(self) -> Self:
        """Become the host: after a hand-over, a person's yes, or players arriving at a trial."""
        return self if self.role == HOST else replace(self._raise_generation(1), role=HOST)

    def hand_over(self) -> Self:
        """Retire in favour of the standby, and note the generation that it is about to take.

        If the standby is then not seen to host, `take_over` goes one higher and outranks it.
        """
        return replace(self, role=RETIRED, generation=self.generation + 1)

    def meet(self, address: str, key: str, signed: tuple[SignedGeneration, ...]) -> Self | None:
        """Return the state in which we yield to another running host, or None if we need not."""
        if (partner := self.partner) is None:
            return None
        if self.role == TRIAL and key == partner.key:
            return self.step_back()
        valid = _generations_signed_with(partner.code, signed)
        # A retired server also yields to its own generation, which `hand_over` has raised already.
        lowest = self.generation if self.role == RETIRED else self.generation + 1
        if max(valid, default=-1) < lowest:
            return None
        moved = replace(partner, addresses=(address,))
        generation = max(set(valid) - {_PARTNERSHIP_ENDED}, default=self.generation)
        return replace(self, role=RETIRED, generation=generation, partner=moved)

    def after_lost_write(self) -> Self:
        """Retire, because the last change of roles was not saved and this state may be stale.

        Only a person can then make this computer the host.
        """
        return self.hand_over().dismissed()

    def _raise_generation(self, by: int) -> Self:
        generation = self.generation + by
        new = (sign_generation(self.partner.code, generation),) if self.partner else ()
        return replace(
            self, generation=generation, deeds=(self.deeds + new)[-_SIGNED_GENERATIONS_KEPT:]
        )
