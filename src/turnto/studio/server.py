"""Serve the studio on this computer alone."""

import asyncio
import contextlib
import secrets
import socket
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import uvicorn

from turnto.errors import BookError
from turnto.studio.open_book import named
from turnto.studio.routes import application
from turnto.studio.same_origin import LOOPBACK, Guard
from turnto.studio.watcher import Desk


class Studio:
    """`port` 0 takes any that is free."""

    def __init__(self, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise BookError(f"Port {port} cannot be used. Leave --port out, or name another.") from error
        self.port: int = self._socket.getsockname()[1]
        self.token = secrets.token_urlsafe(24)
        self.address = f"http://{LOOPBACK}:{self.port}/?token={self.token}"
        self._server: uvicorn.Server | None = None

    def run(self, sources: Sequence[str], reading: Mapping[str, Any], ready: Callable[[], object]) -> None:
        """Until Ctrl-C or `stop`. `ready` is called once the book has been read."""
        scratch = tempfile.TemporaryDirectory(prefix="turnto-", ignore_cleanup_errors=True)
        with self._socket, scratch, contextlib.suppress(KeyboardInterrupt):
            asyncio.run(self._serve(Desk(Path(scratch.name)), sources, reading, ready, scratch.cleanup))

    def stop(self) -> None:
        if self._server:
            self._server.should_exit = True

    async def _serve(
        self,
        desk: Desk,
        sources: Sequence[str],
        reading: Mapping[str, Any],
        ready: Callable[[], object],
        tidy: Callable[[], None],
    ) -> None:
        class Server(uvicorn.Server):
            # Here, since uvicorn goes on to repeat the signal that stopped it, which may end the process.
            async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
                watch.cancel()
                desk.close()
                desk.board.post(closed=True)
                await super().shutdown(sockets)
                tidy()

        guarded = Guard(application(desk), self.port, self.token)
        self._server = Server(
            uvicorn.Config(
                guarded,
                lifespan="off",
                ws="none",
                proxy_headers=False,
                log_level="error",
                timeout_graceful_shutdown=2,
            )
        )
        with contextlib.closing(desk):
            if sources:
                await desk.reopen(named(sources, desk.scratch, reading))
            watch = asyncio.create_task(desk.watch())
            ready()
            await self._server.serve([self._socket])
