"""Send work to a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial

import click

from turnto.errors import BookError
from turnto.odds.simulate import Submit

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60

cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Run on this Dask scheduler, such as tcp://host:8786."
)


@contextmanager
def submitting_to(address: str | None) -> Iterator[Submit | None]:
    """The scheduler gives a lost worker's tasks to another, and each task's result is the same wherever it runs."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise BookError('--cluster needs Dask. In turnto\'s folder, run: pip install ".[cluster]"') from error
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BookError(f"No Dask scheduler answers at {address}.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
            yield partial(client.submit, pure=False)
        except (KilledWorker, CancelledError, OSError, ImportError) as error:
            raise BookError(
                f"The cluster at {address} could not finish the work. It needs at least one worker, "
                f"each with this version of turnto. ({error})"
            ) from error
