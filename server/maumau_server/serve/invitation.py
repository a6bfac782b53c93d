"""What a server prints when it opens."""

import asyncio
import hashlib
import logging

from maumau_protocol.link.address import Address, is_loopback

from ..network.server import Server
from .terminal import Terminal

log = logging.getLogger(__name__)


def print_invitation(server: Server, terminal: Terminal) -> None:
    listener, access = server.listener, server.admission.access
    addresses = [Address.parse(address) for address in listener.addresses()]
    rules = server.party.options.setup.settings.rules
    called = rules.name or rules.preset() or "house"
    who = "On this computer only, type" if is_loopback(listener.ip) else "Friends type"
    lines = [f"Mau-Mau is open on port {listener.port}, with {called} rules. {who}:", ""]
    lines += [f"    maumau-client {address.for_shell}" for address in addresses]
    if server.handout:
        pages = " or ".join(f"http://{address.with_port}/" for address in addresses)
        lines += ["", f"Whoever has only Python gets the client at {pages}"]
        server.handout.zipapp().add_done_callback(_log_checksum)
    if access.password:
        lines += ["", "They will be asked for the password."]
    lines += ["", f"Play is encrypted. The fingerprint is {server.certificate.fingerprint}"]
    words = "Type help for the organiser's words. " if terminal.interactive else ""
    terminal.say("\n".join([*lines, "", f"{words}Ctrl-C stops the server."]))


def _log_checksum(zipapp: asyncio.Future[bytes]) -> None:
    if error := zipapp.exception():
        log.error("The client download could not be built: %s", error)
    else:
        log.info("SHA-256 of maumau.pyz: %s", hashlib.sha256(zipapp.result()).hexdigest())
