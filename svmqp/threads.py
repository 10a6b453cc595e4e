"""Uses every core by giving each a tile of work, with BLAS held to one thread so that the two do not compete."""

import functools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

_lock = threading.Lock()
_holds: list[Any] = []  # calls may nest and overlap, and only the first knows the user's own setting


@functools.cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  SciPy has a BLAS of its own, which must be loaded to be found
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def single_threaded_blas() -> Iterator[int]:
    """Yield the number of threads that BLAS had, which respects OMP_NUM_THREADS and joblib's limits."""
    with _lock:
        if not _holds:
            threads = max((library["num_threads"] for library in _blas().info()), default=os.cpu_count() or 1)
            _holds.append((threads, _blas().limit(limits=1)))
        else:
            _holds.append(_holds[0])
        threads, limiter = _holds[0]
    try:
        yield threads
    finally:
        with _lock:
            _holds.pop()
            if not _holds:
                limiter.restore_original_limits()


def in_parallel(work: Callable[[Any], Any], tasks: Sequence[Any]) -> list[Any]:
    """`[work(task) for task in tasks]`, on threads."""
    from concurrent.futures import ThreadPoolExecutor

    if len(tasks) == 1:
        return [work(tasks[0])]
    with single_threaded_blas() as threads, ThreadPoolExecutor(min(threads, len(tasks))) as pool:
        return list(pool.map(work, tasks))
