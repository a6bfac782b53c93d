"""Line mode: asking its questions, then narrating and obeying."""

import asyncio
from dataclasses import replace

from maumau_protocol import Link, replies
from maumau_protocol.link.discovery import Found, search

from ..actions.own import reason_to_stay
from ..failure import Failure
from ..start.connect import Quit, parse_address
from ..start.options import StartOptions
from ..state.session import Session
from ..storage.profile import Profile
from ..text import party
from ..text.words import Words
from .commands import Commands
from .console import Console, ring, say


class LineMode:
    def __init__(self, console: Console, profile: Profile, words: Words) -> None:
        self._console = console
        self._profile = profile
        self._words = words
        self._playing = False
        self._one_question = asyncio.Lock()
        self._decision: asyncio.Future[bool] | None = None

    def tell(self, text: str) -> None:
        say([text])

    async def confirm(self, question: str) -> bool:
        words = self._words
        answers = words.either(map(words.typed, ("yes", "no")))
        question = words("plain.confirm", question=question, answers=answers)
        if not self._playing:
            return bool(words.meaning(await self.ask(question) or "", ["yes"]))
        async with self._one_question:
            say([question])
            ring()
            self._decision = asyncio.get_running_loop().create_future()
            return await self._decision

    def _decides(self, line: str) -> bool:
        """Only a clear yes or no does, as the line may have been meant for the game."""
        answer = self._words.meaning(line, ("yes", "no"))
        if not (answer and self._decision and not self._decision.done()):
            return False
        self._decision.set_result(answer == "yes")
        return True

    def show_status(self, text: str) -> None:
        say([text])

    async def ask(
        self, question: str, problem: str = "", suggestion: str = "", secret: bool = False
    ) -> str | None:
        if not self._console.interactive:
            return None  # A script's lines are moves, not answers to questions it cannot foresee.
        say(filter(None, [problem, f"{question} [{suggestion}]" if suggestion else question]))
        return await self._answer(secret) or suggestion

    async def _answer(self, secret: bool = False) -> str:
        if (answer := await self._console.read(secret=secret)) is None:
            raise Quit
        return answer if secret else answer.strip()

    async def choose_server(
        self, options: StartOptions, found: list[Found], problem: str
    ) -> StartOptions:
        words = self._words
        if not self._console.interactive:
            raise Failure(problem or party.no_single_server(words, found))
        while True:
            choices = party.ways_to_play(words, options, found)
            say([problem or words("find.choose" if found else "plain.none")])
            if not (found or problem):
                say([words("find.help")])
            say(f"{number}. {label}" for number, (label, _) in enumerate(choices, 1))
            say([words("plain.choose")])
            answer, problem = await self._answer(), ""
            by_number = {str(number): chosen for number, (_, chosen) in enumerate(choices, 1)}
            try:
                if answer:
                    return by_number.get(answer) or replace(
                        options, address=parse_address(words, answer)
                    )
                found = await asyncio.to_thread(search)
            except Failure as failure:
                problem = str(failure)

    async def play(self, session: Session, link: Link) -> None:
        commands = Commands(session, self._profile, self._words, say, self._console.interactive)
        ready = asyncio.Event()
        self._playing = True
        tasks = [
            asyncio.create_task(self._listen(link, commands, ready)),
            asyncio.create_task(self._obey(commands, ready)),
        ]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _listen(self, link: Link, commands: Commands, ready: asyncio.Event) -> None:
        """`ready` is set from the first view on, except while a replay has pages to come."""
        session, arrived = commands.session, False
        async for message in link:
            if commands.receive(message).turn_came and self._profile.preferences.bell:
                ring()
            if isinstance(message, replies.Update | replies.Lobby | replies.Refused):
                arrived |= not session.arriving
            if arrived and not (session.awaits(replies.Replay) and session.model.online):
                ready.set()
            else:
                ready.clear()

    async def _obey(self, commands: Commands, ready: asyncio.Event) -> None:
        session = commands.session
        await ready.wait()  # So that what the session sends on arrival is settled too.
        while commands.give_up_seat is None:
            await session.link.settle()  # Piped lines then meet the state that the last one left.
            await ready.wait()
            line = await self._console.read(commands.completions)
            if line is None:  # There is nobody to ask, so nothing is given up that needs a yes.
                commands.exit(give_up_seat=not reason_to_stay(commands))
            elif not self._decides(line):
                commands.run(line)
            if commands.handing_over:
                await commands.handing_over
        if commands.give_up_seat:
            await session.say_goodbye()
        elif not session.runs_server:
            say([self._words("seat_kept")])
