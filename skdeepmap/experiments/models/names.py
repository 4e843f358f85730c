"""From a name to a new estimator."""

from difflib import get_close_matches
from typing import Any

from skdeepmap.experiments.models.deep import DEEP_MODEL_NAMES, make_deep_model
from skdeepmap.experiments.models.kernels import KERNEL_MODELS
from skdeepmap.experiments.models.networks import GNN_MODELS
from skdeepmap.experiments.tasks import check_task

_BASELINES = {**KERNEL_MODELS, **GNN_MODELS}

#: The names that `make_model` knows.
MODEL_NAMES = (*DEEP_MODEL_NAMES, *_BASELINES)


def make_model(name: str, task: str = "classification", random_state: Any = 0) -> Any:
    """Return a new estimator that takes graphs.

    Parameters
    ----------
    name : str
        ``"deepmap"`` is the default pipeline; ``"deepmap-wl"``, ``"deepmap-sp"`` and
        ``"deepmap-gk"`` are the paper's. The rest of ``MODEL_NAMES`` are the baselines: SVMs on
        kernels, which search their grids in ``fit``, and networks.
    task : {"classification", "multilabel", "regression"}, default="classification"
        Only the DeepMap models do regression, and the kernels take only one label.
    random_state : int, RandomState or None, default=0
        Seeds every part of the model.

    Returns
    -------
    estimator

    Examples
    --------
    >>> list(make_model("deepmap-wl", task="regression").named_steps)
    ['deepmapfeaturizer', 'deepmapregressor']
    """
    check_task(task)
    check_name(name)
    if name in DEEP_MODEL_NAMES:
        return make_deep_model(name, regression=task == "regression", random_state=random_state)
    if task == "regression" or (task == "multilabel" and name in KERNEL_MODELS):
        raise ValueError(
            f"The model {name} can't do the task {task}; {', '.join(DEEP_MODEL_NAMES)} can."
        )
    return _BASELINES[name](random_state)


def check_name(name: str) -> None:
    """Refuse a name that is not in `MODEL_NAMES`."""
    if name not in MODEL_NAMES:
        close = get_close_matches(str(name).lower(), MODEL_NAMES, n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise ValueError(f"There is no model {name!r}.{hint} Choose from {', '.join(MODEL_NAMES)}.")
