"""Where folds run: on joblib's workers or, under its ``"dask"`` backend, on that cluster."""

import pickle
import warnings
from collections.abc import Generator
from typing import Any

from joblib.parallel import get_active_backend
from sklearn import config_context, get_config
from sklearn.utils.parallel import Parallel, delayed

from skdeepmap.experiments.models.kernels import precompute
from skdeepmap.experiments.trial import FoldResult, Trial, run_fold

Results = Generator[FoldResult, None, None]


class Workers:
    """Runs trials. A cluster gets each collection of graphs once, however many trials read it."""

    def __init__(self, n_jobs: int | None = None) -> None:
        self.n_jobs = n_jobs
        self._client: Any = getattr(get_active_backend()[0], "client", None)
        # Holding each collection keeps its id from being used again.
        self._sent: dict[int, tuple[Any, Any]] = {}

    def run(self, trial: Trial, graphs: Any, start: int = 0) -> Results:
        """Yield the result of each fold from ``start``, in order."""
        X, indices = precompute(trial.model, graphs)[1], range(start, len(trial.folds))
        if self._client is None:
            jobs = (delayed(run_fold)(trial, X, index) for index in indices)
            return Parallel(self.n_jobs, return_as="generator", batch_size=1)(jobs)
        if X is not graphs:
            return self._on_cluster(trial, self._send(X), indices)
        if id(X) not in self._sent:
            self._sent[id(X)] = X, self._send(X)
        return self._on_cluster(trial, self._sent[id(X)][1], indices)

    def _send(self, data: Any) -> Any:
        """Return a future that, unlike scattered data, Dask can make again if its workers die."""
        from distributed.protocol.pickle import dumps

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(pickle.loads, dumps(data), pure=False)

    def _on_cluster(self, trial: Trial, X: Any, indices: range) -> Results:
        from distributed import KilledWorker

        shared = get_config(), self._send(trial), X
        futures = [self._client.submit(_run_with, *shared, i, pure=False) for i in indices]
        try:
            yield from (future.result() for future in futures)
        except KilledWorker as error:
            raise ChildProcessError(
                "A fold killed several of the cluster's workers in turn: they may lack memory."
            ) from error
        finally:
            self._client.cancel(futures)


def _run_with(config: dict[str, Any], trial: Trial, X: Any, index: int) -> FoldResult:
    with config_context(**config):
        return run_fold(trial, X, index)
