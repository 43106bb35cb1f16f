"""Keep compiled code on disk, where a damaged file or a full disk costs only the time to compile again."""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core import caching, serialize
from numba.core.runtime import rtsys


class _Checked(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Damaged machine code would not fail to load, but crash or give wrong odds."""

    def reduce(self, result: Any) -> tuple[int, bytes]:
        content = serialize.dumps(super().reduce(result))
        return zlib.crc32(content), content

    def rebuild(self, context: Any, payload: tuple[int, bytes]) -> Any:
        check, content = payload
        if zlib.crc32(content) != check:
            raise ValueError("damaged")
        return super().rebuild(context, pickle.loads(content))


class _Mending(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Checked

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # Numba's own first imports all that it could compile with. Compiled code needs only the runtime.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        # Saving reads the index first, which is still damaged if it could not be replaced.
        with suppress(Exception):
            super().save_overload(signature, result)


def keep_on_disk(compiled: Any, function: Any) -> None:
    # Numba tries the package's folder and then the user's cache, and raises this if neither can be written to.
    with suppress(RuntimeError):
        compiled._cache = _Mending(function)
