"""What line mode has sent without an answer yet, for when the link breaks."""

from maumau_protocol import Offline, replies, requests

from ..session import Sender
from ..text.words import Words

# These change nothing, so they can simply be asked again.
_QUESTIONS: dict[type, type] = {
    requests.AskScores: replies.Scores,
    requests.AskRounds: replies.Rounds,
    requests.AskReplay: replies.Replay,
    requests.AskMoveCode: replies.MoveCode,
}


class Unanswered:
    def __init__(self, link: Sender, words: Words) -> None:
        self.last: requests.Request | None = None
        self._link = link
        self._words = words
        self._questions: dict[type, requests.Request] = {}  # By the type of their answers.
        self._in_doubt = False  # A request has gone out, and nothing has come in since.

    def send(self, request: requests.Request) -> list[str]:
        """Returns what to say."""
        self.last, sent = request, self._link.send(request)
        if answer := _QUESTIONS.get(type(request)):
            self._questions[answer] = request
            return [] if sent else [self._words("loading.offline")]
        if isinstance(request, requests.Leave):  # The link repeats this by itself.
            return []
        self._in_doubt = sent
        return [] if sent else [self._words("not_sent")]

    def awaits(self, answer: type[replies.Reply]) -> bool:
        return answer in self._questions

    def received(self, message: replies.Reply | Offline) -> list[str]:
        in_doubt, self._in_doubt = self._in_doubt, False
        self._questions.pop(type(message), None)
        if isinstance(message, replies.Welcome):
            for request in self._questions.values():
                self._link.send(request)
        elif isinstance(message, replies.Refused):
            self._questions = {
                answer: request
                for answer, request in self._questions.items()
                if request.tag != message.request
            }
        elif isinstance(message, Offline) and in_doubt:
            return [self._words("plain.perhaps_lost")]
        return []
