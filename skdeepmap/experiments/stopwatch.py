"""The clock that costs are measured by."""

from time import perf_counter, process_time


class Stopwatch:
    """Measures the time that work takes, less any that the process spent waiting for a core.

    A busy or suspended machine would otherwise make a model look slower than it is.
    """

    def __init__(self) -> None:
        self._wall, self._processor = perf_counter(), process_time()

    @property
    def seconds(self) -> float:
        """The seconds since the stopwatch was made."""
        return min(perf_counter() - self._wall, process_time() - self._processor)
