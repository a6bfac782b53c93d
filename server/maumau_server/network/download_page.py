"""The page that tells a guest how to get the client: HTML for a browser, text for curl."""

import re
from collections.abc import Iterator
from html import escape

from maumau_protocol.link.address import Address, is_link_local

_WORDS = {
    "en": {
        "title": "Pull up a chair",
        "lead": "Two lines in a terminal, and you are at the table. Nothing is installed.",
        "Windows.open": "Press the Windows key, type cmd and press Enter. Then paste:",
        "macOS.open": "Press ⌘ Space, type Terminal and press Return. Then paste:",
        "Linux.open": "Open a terminal and paste:",
        "copy": "Copy",
        "copied": "Copied",
        "no_python": "No Python?",
        "needs": "The game needs Python 3.11 or later.",
        "Windows.python": "Get it from python.org/downloads, and open a new terminal afterwards.",
        "macOS.python": "Apple's own is too old: get it from python.org/downloads, and open a new "
        "terminal afterwards.",
        "Linux.python": "Install your distribution's python3 package.",
        "no_curl": "No curl?",
        "save": "Download {link}, and run the second line in the folder that you saved it to. "
        "If the browser warns about the file, choose “Keep”.",
        "others": "On another system",
        "key": "This server's fingerprint, as the game's help should show it:",
    },
    "de": {
        "title": "Setz dich dazu",
        "lead": "Zwei Zeilen im Terminal, und du sitzt am Tisch. Es wird nichts installiert.",
        "Windows.open": "Drücke die Windows-Taste, tippe cmd und drücke Enter. Füge dann ein:",
        "macOS.open": "Drücke ⌘ Leertaste, tippe Terminal und drücke Enter. Füge dann ein:",
        "Linux.open": "Öffne ein Terminal und füge ein:",
        "copy": "Kopieren",
        "copied": "Kopiert",
        "no_python": "Kein Python?",
        "needs": "Das Spiel braucht Python 3.11 oder neuer.",
        "Windows.python": "Hol es von python.org/downloads und öffne danach ein neues Terminal.",
        "macOS.python": "Das von Apple ist zu alt: Hol es von python.org/downloads und öffne "
        "danach ein neues Terminal.",
        "Linux.python": "Installiere das Paket python3 deiner Distribution.",
        "no_curl": "Kein curl?",
        "save": "Lade {link} herunter und führe die zweite Zeile in dem Ordner aus, in dem die "
        "Datei liegt. Wenn der Browser vor ihr warnt, wähle „Behalten“.",
        "others": "Auf einem anderen System",
        "key": "Der Fingerabdruck dieses Servers, wie ihn die Hilfe im Spiel zeigen sollte:",
    },
}
_SYSTEMS = ("Windows", "macOS", "Linux")

_STYLE = """
body { margin: 0; min-height: 100vh; color: #f4f1e8; font: 1.05rem/1.5 system-ui, sans-serif;
  background: radial-gradient(circle at 50% 0, #1d7a4c, #0b3d26 75%) }
main { max-width: 46rem; margin: auto; padding: 2rem 1rem }
header { text-align: center }
h1 { margin: 1rem 0 0; font-size: 2.2rem }
h2 { margin: 0; font-size: 1.25rem }
.cards { display: flex; justify-content: center }
.cards b { position: relative; width: 3.2rem; height: 4.6rem; margin: 0 -.3rem;
  padding: .2rem .5rem; border-radius: .5rem; background: #fff; color: #1c1c1c;
  font-size: 1.3rem; text-align: left; box-shadow: 0 2px 8px #0007 }
.cards :first-child { transform: rotate(-12deg) translateY(.4rem); color: #c21d2c }
.cards :last-child { transform: rotate(12deg) translateY(.4rem); color: #c21d2c }
section { margin: 1.2rem 0; padding: 1.2rem 1.4rem; border-radius: .8rem; background: #fffdf7;
  color: #1c1c1c; box-shadow: 0 4px 18px #0005 }
section p { margin: .5rem 0 0 }
.paste { display: flex; flex-wrap: wrap; gap: .6rem; margin: .6rem 0 1rem }
pre { flex: 1 1 20rem; margin: 0; padding: .9rem 1rem; overflow-x: auto; border-radius: .5rem;
  background: #14181c; color: #d9fbe3; font-size: 1rem; user-select: all }
button { min-width: 7rem; padding: .7rem; border: 0; border-radius: .5rem; background: #ffcf48;
  color: #1c1c1c; font: inherit; font-weight: 600; cursor: pointer }
a { color: #0b5c9c }
summary { cursor: pointer }
footer { margin-top: 1.5rem; font-size: .95rem }
code { white-space: nowrap }
"""
# Browsers keep navigator.clipboard from pages without HTTPS.
_SCRIPT = """
for (const button of document.querySelectorAll("button")) button.onclick = () => {
  getSelection().selectAllChildren(button.previousElementSibling);
  if (document.execCommand("copy")) button.textContent = button.dataset.done;
};
"""


class Page:
    def __init__(self, address: Address, fingerprint: str, headers: dict[str, str]) -> None:
        self._address = address
        self._fingerprint = fingerprint
        self._language = _language(headers.get("accept-language", ""))
        self._words = _WORDS[self._language]
        own = _system(headers.get("user-agent", ""))
        self._systems = sorted(_SYSTEMS, key=lambda system: system != own)

    def text(self) -> str:
        words, url = self._words, _url(self._address)
        lines = [f"Mau-Mau: {words['title']}", "", words["lead"], words["needs"], ""]
        for system in self._systems:
            lines += [f"{system}:", "", *(f"    {line}" for line in self._commands(system)), ""]
            lines += [f"  {words['no_python']} {words[f'{system}.python']}", ""]
        lines += [f"{words['no_curl']} {words['save'].format(link=url)}", ""]
        return "\n".join([*lines, f"{words['key']} {self._fingerprint}", ""])

    def html(self) -> str:
        words = self._words
        own, *others = map(self._section, self._systems)
        return f"""\
<!doctype html><html lang="{self._language}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<title>Mau-Mau</title><style>{_STYLE}</style>
<main><header><div class="cards" aria-hidden="true"><b>7♥</b><b>J♣</b><b>A♦</b></div>
<h1>Mau-Mau: {words["title"]}</h1><p>{words["lead"]}</p></header>
{own}
<details><summary>{words["others"]}</summary>{"".join(others)}</details>
<footer>{words["key"]} <code>{self._fingerprint}</code></footer></main>
<script>{_SCRIPT}</script></html>
"""

    def _section(self, system: str) -> str:
        words = self._words
        commands = escape("\n".join(self._commands(system)), quote=False)
        python = words[f"{system}.python"].replace(
            "python.org/downloads",
            '<a href="https://www.python.org/downloads/">python.org/downloads</a>',
        )
        save = words["save"].format(link='<a href="/maumau.pyz">maumau.pyz</a>')
        return f"""\
<section><h2>{system}</h2><p>{words[f"{system}.open"]}</p>
<div class="paste"><pre>{commands}</pre>
<button data-done="{words["copied"]}">{words["copy"]}</button></div>
<p><b>{words["no_python"]}</b> {words["needs"]} {python}</p>
<p><b>{words["no_curl"]}</b> {save}</p></section>
"""

    def _commands(self, system: str) -> Iterator[str]:
        address = self._address
        if system == "Windows":
            # PowerShell has another "curl", and a bare "py" can start the Store's stub.
            yield f"curl.exe {_fetch(address)}"
            yield f"py -3 maumau.pyz {address.for_shell}"
            return
        if is_link_local(address.host):
            # The zone is one of the guest's interfaces, and only trying shows which.
            address = address._replace(host=f"{address.host}%$zone")
            zones = 'python3 -c "import socket; print(*dict(socket.if_nameindex()))"'
            attempt = f"curl -s --connect-timeout 2 {_fetch(address)}"
            yield f"for zone in $({zones}); do {attempt} && break; done"
        else:
            yield f"curl {_fetch(address)}"
        yield f"python3 maumau.pyz {address.for_shell}"


def _url(address: Address) -> str:
    return f"http://{address.with_port.replace('%', '%25')}/maumau.pyz"


def _fetch(address: Address) -> str:
    return f'-gO "{_url(address)}"' if ":" in address.host else f"-O {_url(address)}"


def _language(accepted: str) -> str:
    """Browsers list languages in the order in which their user prefers them."""
    listed = re.findall(r"(?:^|,)\s*([a-z]+)", accepted.lower())
    return next((language for language in listed if language in _WORDS), "en")


def _system(user_agent: str) -> str:
    if "Macintosh" in user_agent:
        return "macOS"
    return "Linux" if "X11" in user_agent else "Windows"
