"""Line mode: asking its questions, then narrating and obeying."""

import asyncio
from dataclasses import replace

from maumau_protocol import Link, replies
from maumau_protocol.link.discovery import Found, search
from maumau_protocol.rules.spelling import NO

from ..connect import Quit, parse_address
from ..profile import Profile
from ..session import Session
from ..start_options import Failure, StartOptions
from ..text import party
from ..text.words import Words
from .commands import Commands, is_yes
from .console import Console, ring, say
from .narrator import Narrator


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
        question = self._words("plain.confirm", question=question)
        if not self._playing:
            return is_yes(await self.ask(question) or "")
        async with self._one_question:
            say([question])
            ring()
            self._decision = asyncio.get_running_loop().create_future()
            return await self._decision

    def _decides(self, line: str) -> bool:
        """Only a clear yes or no does, as the line may have been meant for the game."""
        clear = is_yes(line) or line.strip().lower() in NO
        if not (clear and self._decision and not self._decision.done()):
            return False
        self._decision.set_result(is_yes(line))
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
        if trouble := self._profile.trouble:
            say([self._words("cannot_save", folder=self._profile.folder, reason=trouble)])
        narrator, ready = Narrator(session, self._profile, self._words), asyncio.Event()
        self._playing = True
        commands = Commands(session, narrator, self._profile, self._words)
        tasks = [
            asyncio.create_task(self._listen(session, link, narrator, commands, ready)),
            asyncio.create_task(self._obey(session, commands, ready)),
        ]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _listen(
        self,
        session: Session,
        link: Link,
        narrator: Narrator,
        commands: Commands,
        ready: asyncio.Event,
    ) -> None:
        """`ready` is set from the first view on, except while a replay has pages to come."""
        arrived = False
        async for message in link:
            entries = session.take(message)
            if commands.quit:  # Giving up the seat leads through the lobby, which is no news.
                continue
            say(narrator.narrate(message, entries))
            say(commands.received(message))
            if session.turn_came and self._profile.preferences.bell:
                ring()
            if isinstance(message, replies.Update | replies.Lobby | replies.Refused):
                arrived |= not session.arriving
            if arrived and not (commands.awaits_replay and session.model.online):
                ready.set()
            else:
                ready.clear()

    async def _obey(self, session: Session, commands: Commands, ready: asyncio.Event) -> None:
        while not commands.quit:
            await session.link.settle()  # Piped lines then meet the state that the last one left.
            await ready.wait()
            line = await self._console.read(commands.completions)
            if line is None:
                if session.reason_to_ask(quitting=True):  # Nobody to ask, so nothing is given up.
                    if not session.runs_server:
                        say([self._words("seat_kept")])
                    return
                commands.quit = True
            elif not self._decides(line):
                say(commands.run(line))
            if commands.hand_over and session.hosting:
                commands.hand_over = False
                commands.quit = await session.hosting.hand_over()
        await session.say_goodbye()
