"""Follow the open book from save to save, and keep what the page shows."""

import asyncio
import contextlib
import gc
import traceback
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from turnto.api.book import Book
from turnto.api.check import check
from turnto.api.teaching.passages import Passages
from turnto.errors import BookError
from turnto.report.result import Report
from turnto.report.view import View, book_view
from turnto.studio import jobs
from turnto.studio.changes import Standing, after_links, after_proofs, with_kept
from turnto.studio.edits.differences import Differences, differences
from turnto.studio.edits.draft import Draft, first_views, full_views, interim_views
from turnto.studio.edits.for_worker import compile_tiers, with_rules
from turnto.studio.edits.kept_proofs import kept_findings, kept_report
from turnto.studio.open_book import Stamp, Subject, stamp_of
from turnto.studio.page_state import Board
from turnto.studio.recent import note_opened, series_around
from turnto.studio.series import series_view
from turnto.studio.teaching.wording import for_the_page
from turnto.studio.worker import Worker

T = TypeVar("T")

# Asking after a few files is cheap and, unlike being notified, works in synced and network folders too.
_LOOK_EVERY = 0.05
_RETRY_AFTER = (0.5, 1, 2, 4)  # On Windows an editor or a virus scanner may hold the file for a while.
_BETWEEN_ANSWERS = 1.5  # One often follows another at once, and would cancel the work begun for it.
_LONG_BOOK = 100  # Sections. A shorter one is compiled so soon that showing it in stages would only flicker.
_FROM_WORKER = ("index", "visits", "fights", "odds")


class Desk:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.board = Board()
        self.draft: Draft | None = None
        self._last_proved: Draft | None = None
        self._read_at: Stamp = ()
        self._retries: list[float] = []
        self._turn = asyncio.Lock()
        # One thread for all reading: the PDF library allows no more.
        self._thread = ThreadPoolExecutor(1)
        self._spare: Worker | None = None
        self._analysis: asyncio.Task[None] | None = None
        self.board.post(opened=None, work=None, problem=None, asking=None)

    @property
    def current(self) -> Draft:
        if self.draft is None:
            raise BookError("No book is open.")
        return self.draft

    async def aside(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    def apart(self, job: Callable[..., None], *arguments: object) -> AsyncGenerator[Any, None]:
        """Run one of `jobs` on the open book, in a worker."""
        # A copy leaves behind what the book has cached, which cannot all be sent.
        return self._apart(job, replace(self.current.book), *arguments)

    def _apart(self, job: Callable[..., None], book: Book, *arguments: object) -> AsyncGenerator[Any, None]:
        worker, self._spare = self._spare or Worker(), None
        return worker.run(job, book, *arguments, owner=self._thread)

    async def open(self, subject: Subject) -> None:
        """A book that cannot be read leaves the open one as it is."""
        async with self._turn:
            stamp = stamp_of((subject.path, subject.answers))
            await self._take_up(subject, await self._read(subject))
            self._read_at = stamp + self._stamp()[2:]
            if subject.mode == "watched":
                await self.aside(note_opened, subject.path, subject.series)

    async def reopen(self, subject: Subject) -> None:
        """Opens it in the series that it was last in; or alone, if there is none or that cannot be read."""
        is_alone = subject.mode == "watched" and not subject.series
        if is_alone and (series := await self.aside(series_around, subject.path)):
            with contextlib.suppress(BookError):
                await self.open(replace(subject, series=series))
                return
        await self.open(subject)

    async def refresh(self, *, even_if_cut: bool = False) -> None:
        """Read the open book again. If it cannot be read, the last good view stands, with a word on why."""
        async with self._turn, _collector_paused():
            subject, self._read_at = self.current.subject, self._stamp()
            try:
                book = await self._read(subject)
            except BookError as error:
                if self._read_at == self._stamp():
                    self.board.post(problem={"message": str(error), "cut": False})
                return
            self._retries = []
            if self._read_at != self._stamp():
                return  # It was saved again meanwhile, so this may be half of each.
            if book == self.current.book and stamp_of(subject.systems) == self.current.systems_at:
                self.board.post(problem=None)
            elif not even_if_cut and (message := _cut_short(book, self.current.book)):
                self.board.post(problem={"message": message, "cut": True})
            else:
                await self._take_up(subject, book)

    async def watch(self) -> None:
        last: Stamp = ()
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            if self.draft is None or self._turn.locked():
                continue
            stamp, before = self._stamp(), last
            last = stamp
            if stamp != self._read_at and stamp == before:  # Changed, and now at rest.
                self._retries = list(_RETRY_AFTER)
            elif self._retries and stamp == before:
                self._retries[0] -= _LOOK_EVERY
                if self._retries[0] > 0:
                    continue
                del self._retries[0]
            else:
                continue
            try:
                await self.refresh()
            except BookError as error:
                self.board.post(problem={"message": self.current.subject.explain(error), "cut": False})
            except Exception as error:  # A fault of ours with one save must not end the watch.
                self._retries = []
                self.board.post(problem={"message": _explained(error), "cut": False})

    def close(self) -> None:
        self._stop_analysis()
        if self._spare:
            self._spare.stop()
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _stamp(self) -> Stamp:
        subject, manuscript = self.current.subject, self.current.book.manuscript
        return stamp_of((subject.path, subject.answers, *subject.systems, *manuscript.other_files))

    async def _read(self, subject: Subject) -> Book:
        try:
            return await self.aside(subject.read)
        except BookError as error:
            raise BookError(subject.explain(error)) from error

    async def _take_up(self, subject: Subject, book: Book) -> None:
        last = self.draft if self.draft and self.draft.subject == subject else None
        before = last.standing if last else None
        is_taught = last is not None and book.manuscript.sections == last.book.manuscript.sections
        is_long = type(book) is Book and len(book.manuscript.sections) >= _LONG_BOOK
        is_staged = is_long and not is_taught
        proved = self._last_proved if last and not is_taught else None
        systems_at, answers = stamp_of(subject.systems), book.manuscript.answers
        book.records.update(last.book.records if last else {})
        self._stop_analysis()
        self.board.post(work={"words": "Checking the links", "share": None})
        shown = asyncio.Event()
        try:
            if last and is_staged:
                self.board.post(**await self.aside(first_views, book, last), problem=None)
            edit = await self.aside(differences, proved.book, book) if proved else None
            kept = (
                await self.aside(kept_report, book, proved.book, proved.report, edit)
                if proved and edit
                else None
            )
            if last and proved and kept:
                report, standing = kept, after_proofs(kept.findings, proved.standing, before, answers)
                if is_staged:
                    self.board.post(**await self.aside(interim_views, report, standing, last))
            prepare = None
            if last and is_long:
                prepare = partial(self._prepare, book, proved, None if kept else edit)
            self._analysis = asyncio.create_task(
                self._analyse(book, before, _BETWEEN_ANSWERS * is_taught, shown, prepare, proves=kept is None)
            )
            await asyncio.sleep(0)  # So that a worker that need not wait is sent its book first.
            if kept is None:
                report = await self.aside(lambda: check(book, time=0))
                standing = after_links(report.findings, before, answers)
            # Until the proofs have run again, the questions keep the order that the last ones gave them.
            as_read = kept.as_read if kept else last.report.as_read if last else None
            draft = Draft(subject, book, report, standing, systems_at, await self.aside(Passages, book))
            parts: View = await self.aside(full_views, draft, as_read) | {"problem": None}
            self.draft = replace(draft, teaching=parts["teaching"])
            if kept or not last:
                self._last_proved = self.draft if kept else None
            if last:
                self.board.post(**parts)  # They need not wait for the map, since the page has the last one.
            parts["series"] = series_view(book)
            parts["book"] = await self.aside(book_view, report)
        except Exception:
            self._stop_analysis()
            if last and is_staged and self.draft is last:  # The last good view stands.
                self.board.post(**await self.aside(interim_views, last.report, last.standing, last))
            raise
        finally:
            self.board.post(work=None)
        if before is None:
            opened = {"mode": subject.mode, "name": subject.name, "answers": subject.answers.name}
            parts |= {"opened": opened, **dict.fromkeys(_FROM_WORKER)}
        self.board.post(**parts, work=jobs.WORKING_OUT_ODDS if kept else {"words": "Proving", "share": 0})
        shown.set()
        if is_staged and not last:
            self._thread.submit(compile_tiers, book)

    async def _prepare(self, book: Book, proved: Draft | None, edit: Differences | None) -> Book:
        """Compiles each tier for the worker, which also tells which of the last proofs still hold."""
        sent = await self.aside(with_rules, book)
        if (
            proved
            and edit
            and (kept := await self.aside(kept_findings, book, proved.book, proved.report, edit))
        ):
            draft = replace(self.current, standing=with_kept(self.current.standing, kept))
            parts = await self.aside(full_views, draft, proved.report.as_read)
            self.draft = replace(draft, teaching=parts["teaching"])
            self.board.post(**parts)
        return sent

    async def _analyse(
        self,
        book: Book,
        before: Standing | None,
        delay: float,
        shown: asyncio.Event,
        prepare: Callable[[], Awaitable[Book]] | None,
        *,
        proves: bool,
    ) -> None:
        """Nothing of it reaches the page until the book itself is `shown`.

        With nothing to `prepare`, the worker reads and compiles for itself, and need not wait for that here.
        """
        if delay or prepare:
            await shown.wait()
            await asyncio.sleep(delay)
        due = dict.fromkeys(_FROM_WORKER)
        try:
            book = await prepare() if prepare else replace(book)
            async with contextlib.aclosing(self._apart(jobs.analyse, book, proves)) as results:
                async for part, value in results:
                    await shown.wait()
                    due.pop(part, None)
                    if part == "proofs":
                        await self._proved(replace(self.current.report, **value), before)
                    else:
                        self.board.post(**{part: for_the_page(value)})
        except Exception as error:  # Or the page would say that it is proving for ever.
            await shown.wait()
            self.board.post(problem={"message": _explained(error), "cut": False, "ours": True})
        self.board.post(work=None, **due)
        self._spare = self._spare or Worker()

    async def _proved(self, report: Report, before: Standing | None) -> None:
        standing = after_proofs(report.findings, self.current.standing, before, report.manuscript.answers)
        draft = replace(self.current, report=report, standing=standing)
        parts = await self.aside(full_views, draft, report.as_read)
        self.draft = self._last_proved = replace(draft, teaching=parts["teaching"])
        self.board.post(**parts)

    def _stop_analysis(self) -> None:
        if self._analysis:
            self._analysis.cancel()


@contextlib.asynccontextmanager
async def _collector_paused() -> AsyncIterator[None]:
    """With a long book in memory, one collection can take longer than all the work on a save."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _explained(error: Exception) -> str:
    if isinstance(error, BookError):
        return str(error)
    traceback.print_exception(error)
    return f"turnto failed on this save ({error!r})."


def _cut_short(book: Book, before: Book) -> str | None:
    """Half a text file is still a book, so only its having lost its tail can give it away."""
    now, then = book.sections, before.sections
    if len(now) > 0.75 * len(then) or len(then) - len(now) < 2 or now[:-1] != then[: len(now) - 1]:
        return None
    return f"The file stops after {len(now):,} of its {len(then):,} sections, and may be half saved."
