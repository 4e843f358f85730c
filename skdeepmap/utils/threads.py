"""Work on threads."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import ThreadpoolController

from skdeepmap.utils.ragged import split_by_cost

Result = TypeVar("Result")
Other = TypeVar("Other")

_thread_pools = cache(ThreadpoolController)
_COUNTING = Lock()
_blas_limits: list[Any] = []


def stream_chunks(
    work: Callable[[Any], Result],
    collection: Any,
    costs: np.ndarray,
    chunk_cost: float,
    n_jobs: int | None = None,
) -> Iterator[Result]:
    """Apply ``work`` to slices of ``collection`` that each cost about ``chunk_cost``, in order.

    With several jobs the work starts at once, and goes on whether or not results are taken.
    """
    chunks = split_by_cost(costs, chunk_cost)
    if len(chunks) == 1:
        return iter([work(collection)])
    # Threads suffice, and copy nothing, because the hot loops release the GIL.
    pool = Parallel(effective_n_jobs(n_jobs), require="sharedmem", return_as="generator")
    return pool(delayed(lambda rows: work(collection[rows]))(rows) for rows in chunks)


def both(here: Callable[[], Result], aside: Callable[[], Other]) -> tuple[Result, Other]:
    """Return the results of two calls that run at once. Only the first can be interrupted."""
    with ThreadPoolExecutor(1) as helper:
        other = helper.submit(aside)
        return here(), other.result()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS to one thread: its idle ones spin, and take the core that other work needs."""
    # The limit is the whole process's. As a stack, it is lifted by whichever thread leaves last.
    with _COUNTING:
        _blas_limits.append(_thread_pools().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _COUNTING:
            _blas_limits.pop().restore_original_limits()
