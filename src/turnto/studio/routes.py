"""What the page can ask of the studio. No route serves a file by its name."""

import asyncio
import contextlib
import json
import subprocess
import sys
from collections.abc import AsyncIterator
from dataclasses import asdict
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from turnto.api.games import games
from turnto.errors import BookError
from turnto.files import write_atomically
from turnto.findings.finding import Suggestion
from turnto.publish.formats.playable import PLAYER_STYLES
from turnto.read.answers import read_answers
from turnto.read.answers_editor import change_answers
from turnto.read.source import limits
from turnto.report.assets import offline_page
from turnto.report.page import STYLES
from turnto.sentences.systems.files import system_path
from turnto.studio import jobs
from turnto.studio.one_click_answers import checked
from turnto.studio.open_book import MANUSCRIPTS, NO_ANSWERS, bundled, dropped, watched
from turnto.studio.publishing import PublishingRoutes
from turnto.studio.recent import forget_series, recent_books
from turnto.studio.requests import SMALL, body_of, field_of, fields_of
from turnto.studio.series import with_book, with_front, without_front
from turnto.studio.teaching.routes import teaching_routes
from turnto.studio.views import player_view, readings_view
from turnto.studio.watcher import Desk


def application(desk: Desk) -> Starlette:
    routes = _Routes(desk)
    return Starlette(
        routes=[
            Route("/", routes.page),
            Route("/state", routes.state),
            Route("/games", routes.games),
            Route("/recent", routes.recent),
            Route("/readings", routes.readings),
            Route("/player", routes.player),
            Route("/answers", routes.answers),
            Route("/open", routes.open, methods=["POST"]),
            Route("/choose", routes.choose, methods=["POST"]),
            Route("/series", routes.series, methods=["POST"]),
            Route("/drop", routes.drop, methods=["POST"]),
            Route("/reread", routes.reread, methods=["POST"]),
            Route("/answer", routes.answer, methods=["POST"]),
            Route("/walkthrough", routes.walkthrough, methods=["POST"]),
            Route("/publish", routes.publish, methods=["POST"]),
            *routes.publishing.routes(),
            *teaching_routes(desk),
        ],
        exception_handlers={
            BookError: lambda _, error: PlainTextResponse(str(error), 422),
            ClientDisconnect: lambda _, error: Response(status_code=400),
        },
    )


class _Routes:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.publishing = PublishingRoutes(desk)

    async def page(self, _: Request) -> Response:
        page = offline_page(
            title="turnto studio",
            script="studio/studio.js",
            styles=(
                *STYLES,
                *PLAYER_STYLES,
                "studio/studio.css",
                "studio/teaching/teaching.css",
                "studio/publishing/publishing.css",
            ),
            data={"suffixes": MANUSCRIPTS, "mostBytes": limits.FILE_BYTES},
            served=True,
        )
        return HTMLResponse(page)

    async def state(self, request: Request) -> Response:
        after = request.query_params.get("after", "0")
        if not (after.isdecimal() and len(after) < 16):
            raise HTTPException(400)
        return Response(await self.desk.board.since(int(after)), media_type="application/json")

    async def games(self, _: Request) -> Response:
        return JSONResponse([asdict(game) for game in games()])

    async def recent(self, _: Request) -> Response:
        return JSONResponse(await asyncio.to_thread(recent_books))

    async def open(self, request: Request) -> Response:
        asked = await fields_of(request)
        game = field_of(asked, "game", str)
        await self.desk.reopen(
            bundled(game, self.desk.scratch) if game else watched(field_of(asked, "path", str))
        )
        return JSONResponse(True)

    async def choose(self, _: Request) -> Response:
        if path := await _chosen_file():
            await self.desk.reopen(watched(path))
        return JSONResponse(bool(path))

    async def series(self, request: Request) -> Response:
        asked, subject = await fields_of(request), self.desk.current.subject
        if field_of(asked, "remove", bool):
            subject = without_front(subject)
        elif (
            path := await _chosen_file() if field_of(asked, "choose", bool) else field_of(asked, "path", str)
        ):
            subject = with_book(subject, watched(path).path)
        elif field_of(asked, "choose", bool):
            return JSONResponse(False)
        else:
            subject = with_front(subject, field_of(asked, "front", int))
        await self.desk.open(subject)
        if not subject.series:
            await self.desk.aside(forget_series, subject.path)
        return JSONResponse(True)

    async def drop(self, request: Request) -> Response:
        name = request.query_params.get("name", "")
        if name.lower().endswith(".toml"):
            return await self._drop_answers(await body_of(request, SMALL))
        if name.lower().endswith(".system.md"):
            return await self._drop_system(await body_of(request, SMALL))
        subject = dropped(name, self.desk.scratch)
        content = await body_of(request, limits.FILE_BYTES)
        try:
            subject.path.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise BookError(f"{name} could not be stored: {error.strerror}. Try a shorter name.") from error
        await asyncio.to_thread(write_atomically, subject.path, content)
        await self.desk.open(subject)
        return JSONResponse(True)

    async def _drop_answers(self, content: bytes) -> Response:
        subject = self.desk.current.subject
        if not subject.answers.is_relative_to(self.desk.scratch):
            raise BookError(f"The answers for this book are read from {subject.answers}. Put yours there.")
        trial = subject.answers.with_name("answers.toml")
        write_atomically(trial, content)
        try:
            read_answers(trial)
        except BookError as error:
            raise BookError(subject.explain(error)) from error
        trial.replace(subject.answers)
        await self.desk.refresh()
        return JSONResponse(True)

    async def _drop_system(self, content: bytes) -> Response:
        subject = self.desk.current.subject
        if subject.mode != "dropped":
            raise BookError(
                "A book's rules can be dropped only after the book. For a watched one, put them beside it."
            )
        write_atomically(system_path(subject.path), content)
        await self.desk.refresh()
        return JSONResponse(True)

    async def reread(self, _: Request) -> Response:
        await self.desk.refresh(even_if_cut=True)
        return JSONResponse(True)

    async def answer(self, request: Request) -> Response:
        asked, draft = await fields_of(request), self.desk.current
        withdraw = field_of(asked, "withdraw", bool)
        answers = [_suggestion(entry) for entry in field_of(asked, "answers", list)]
        if not withdraw:
            answers = [await self.desk.aside(checked, answer, draft.book) for answer in answers]
        change = {"remove" if withdraw else "add": answers}
        await self.desk.aside(lambda: change_answers(draft.book.manuscript, **change))
        await self.desk.refresh()
        return JSONResponse(True)

    async def answers(self, _: Request) -> Response:
        path = self.desk.current.subject.answers
        return PlainTextResponse(path.read_bytes() if path.is_file() else NO_ANSWERS)

    async def readings(self, request: Request) -> Response:
        section = request.query_params.get("section", "")
        return JSONResponse(await self.desk.aside(readings_view, self.desk.current.book, section))

    async def player(self, _: Request) -> Response:
        return Response(
            await self.desk.aside(player_view, self.desk.current.book), media_type="application/json"
        )

    async def walkthrough(self, request: Request) -> Response:
        build = field_of(await fields_of(request), "build", str)
        return JSONResponse(await _only(self.desk.apart(jobs.walkthrough, build)))

    async def publish(self, request: Request) -> Response:
        asked, draft = await fields_of(request), self.desk.current
        kind = field_of(asked, "kind", str)
        if kind not in jobs.PRODUCTS:
            raise HTTPException(400, "The studio makes no such file.")
        options = {name: field_of(asked, name, bool) for name in ("shuffle", "proof", "keep_layout")}
        try:
            proved, design = jobs.proved_parts(draft.report), self.publishing.settings()
            made = await _only(self.desk.apart(jobs.make, kind, proved, options, design))
        except BookError as error:
            raise BookError(draft.subject.explain(error)) from error
        return JSONResponse(made)


async def _chosen_file() -> str:
    """Empty if the author closes the window."""
    command = [sys.executable, "-P", "-m", "turnto.studio.file_dialog", *MANUSCRIPTS]
    # In a process of its own, since on macOS a window must belong to the main thread.
    picker = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    try:
        printed = (await picker.communicate())[0]
    finally:
        with contextlib.suppress(ProcessLookupError):
            picker.kill()
    if picker.returncode:
        raise BookError("No window for choosing a file could be opened here. Paste the file's path instead.")
    return str(json.loads(printed))


async def _only(results: AsyncIterator[Any]) -> Any:
    (result,) = [result async for result in results]
    return result


def _suggestion(entry: object) -> Suggestion:
    table, key, value = (field_of(entry, name, str) for name in ("table", "key", "value"))
    if table not in ("", "links", "same", "means"):
        raise HTTPException(400, "The answers have no such table.")
    return Suggestion("", key, value.strip(), table or None)
