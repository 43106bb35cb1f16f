"""Run long work in a process of its own, which can be stopped at once and cannot take the studio down."""

import asyncio
import contextlib
import gc
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Executor
from multiprocessing.connection import Connection
from typing import Any, Concatenate

from turnto.errors import BookError
from turnto.studio.jobs import Tell

_BROKEN = "The work stopped unexpectedly. The window that the studio was started from may say why."


class Worker:
    """It starts at once, so that its libraries are loaded by the time that it is given its one job."""

    def __init__(self) -> None:
        # Spawned on every system: forking a process that has threads is not safe.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    async def run(
        self,
        job: Callable[Concatenate[Tell, ...], None],
        *arguments: object,
        owner: Executor | None = None,
    ) -> AsyncGenerator[Any, None]:
        """Call `job(tell, *arguments)` there, and give whatever it tells.

        The arguments are packed on the thread of their `owner`, so that none of them caches a value meanwhile.
        """
        try:
            packed = await asyncio.get_running_loop().run_in_executor(owner, pickle.dumps, (job, arguments))
            await asyncio.to_thread(self._pipe.send_bytes, packed)
            while (message := await asyncio.to_thread(self._pipe.recv)) is not None:
                if isinstance(message, BookError):
                    raise message
                yield message
        except (EOFError, OSError):
            raise BookError(_BROKEN) from None
        finally:
            self.stop()

    def stop(self) -> None:
        self._process.kill()


def _serve(pipe: Connection) -> None:
    gc.set_threshold(1_000_000, 5, 100)  # As the command line does, whose `main` is not run here.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the studio, which then stops its workers.
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, BrokenPipeError):
        job, arguments = pickle.loads(pipe.recv_bytes())
        try:
            job(pipe.send, *arguments)
            pipe.send(None)
        except BookError as error:
            pipe.send(BookError(str(error)))
        except Exception:
            traceback.print_exc()
            pipe.send(BookError(_BROKEN))


def _leave_with_parent() -> None:
    """Closing the studio's window gives it no chance to stop its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
