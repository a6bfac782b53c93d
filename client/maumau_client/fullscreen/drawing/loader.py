"""Waiting for the server's answer, through a break in the link or a refusal."""

from maumau_protocol import replies, requests

from ..base import Key, Ui


class Loader:
    """Pass it every message. One request is open at a time, until `answer` comes."""

    def __init__(self, ui: Ui, answer: type[replies.Reply]) -> None:
        self._ui = ui
        self._answer = answer
        self._request: requests.Request | None = None
        self._refusal: str | None = None

    def ask(self, request: requests.Request) -> None:
        """Does nothing while another answer is on its way."""
        if self._request is None or self._refusal:
            self._request = request
            self._send()

    def _send(self) -> None:
        if self._request:
            self._refusal = None
            self._ui.session.link.send(self._request)

    def received(self, message: replies.Reply) -> bool:
        """True if this is the answer."""
        if self._request is None:
            return False
        if isinstance(message, self._answer):
            self._request = self._refusal = None
            return True
        if isinstance(message, replies.Welcome):
            self._send()
        elif isinstance(message, replies.Refused) and message.request == self._request.tag:
            self._refusal = message.code
        return False

    def keys(self) -> list[Key]:
        return [Key("enter", self._send, "retry")] if self._refusal else []

    def status(self) -> str:
        """What to show in place of the answer."""
        words = self._ui.words
        if self._refusal:
            return words.form("refused", self._refusal, code=self._refusal)
        return words("loading" if self._ui.session.model.online else "loading.offline")
