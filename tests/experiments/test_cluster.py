import json
import os
import socket
from collections import Counter
from itertools import chain

import numpy as np
import pytest
from joblib import parallel_config
from sklearn.model_selection import GridSearchCV, cross_val_score

from skdeepmap.cli import main
from skdeepmap.experiments import compare, make_folds, make_model
from tests.experiments.probes import SizeClassifier, track

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with distributed.Client(cluster) as client:
        client.wait_for_workers(2)
        client.amm.stop()
        yield client


@pytest.fixture
def fuse(tmp_path):
    (tmp_path / "fuse").touch()
    return tmp_path / "fuse"


def arrivals_at_workers(client, log):
    counts = Counter(map(int, log.read_text().split()))
    return [counts[pid] for pid in client.run(os.getpid).values()]


def test_graphs_travel_to_each_worker_once(client, mutag, tmp_path):
    X, y = mutag
    models = {"weak": SizeClassifier(1e-4), "strong": SizeClassifier()}
    tracked = track(X, tmp_path / "compare")
    with parallel_config(backend="dask"):
        remote = compare(models, tracked, y)
    assert remote["scores"].tolist() == compare(models, X, y)["scores"].tolist()
    assert max(arrivals_at_workers(client, tmp_path / "compare")) == 1

    tracked = track(X, tmp_path / "cross_val_score")
    with parallel_config(backend="dask"):
        scores = cross_val_score(SizeClassifier(), tracked, y, cv=10, n_jobs=-1)
    np.testing.assert_array_equal(scores, cross_val_score(SizeClassifier(), X, y, cv=10))
    assert max(arrivals_at_workers(client, tmp_path / "cross_val_score")) == 1


def test_the_command_gives_the_local_scores(cluster, capsys):
    command = ["evaluate", "MUTAG", "--model", "sp", "--folds", "4", "--json"]
    with distributed.Client(cluster) as client, distributed.get_task_stream(client) as stream:
        assert main([*command, "--scheduler", cluster.scheduler_address]) == 0
    assert sum("_run_with" in task["key"] for task in stream.data) == 4
    remote = json.loads(capsys.readouterr().out)
    main(command)
    assert remote[0]["scores"] == json.loads(capsys.readouterr().out)[0]["scores"]


def test_a_deepmap_grid_search_gives_the_local_scores(client, mutag):
    model = make_model("deepmap-wl").set_params(deepmapclassifier__max_epochs=3)
    grid = {"deepmapfeaturizer__receptive_field_size": [1, 5]}
    search = GridSearchCV(model, grid, cv=2, scoring="neg_log_loss", refit=False)
    with parallel_config(backend="dask"), distributed.get_task_stream(client) as stream:
        remote = search.fit(*mutag).cv_results_["mean_test_score"]
    assert any("_fit_and_score" in task["key"] for task in stream.data)
    np.testing.assert_allclose(remote, search.fit(*mutag).cv_results_["mean_test_score"], 1e-6)


def test_a_grid_search_survives_a_killed_worker(client, mutag, fuse):
    X, y = mutag
    folds, grid = make_folds(y, cv=4), {"C": [1e-4, 1e-2, 1]}
    with parallel_config(backend="dask", scatter=[X, y, *chain(*folds)]):
        remote = GridSearchCV(SizeClassifier(fuse=fuse), grid, cv=folds, refit=False).fit(X, y)
    local = GridSearchCV(SizeClassifier(), grid, cv=folds).fit(X, y)
    assert not fuse.exists()
    np.testing.assert_array_equal(
        *(each.cv_results_["mean_test_score"] for each in (remote, local))
    )


def test_compare_survives_a_killed_worker(client, mutag, fuse):
    client.amm.start()
    with parallel_config(backend="dask"):
        remote = compare(SizeClassifier(fuse=fuse), *mutag)
    assert not fuse.exists()
    assert remote["scores"][0] == compare(SizeClassifier(), *mutag)["scores"][0]


def test_a_scheduler_that_does_not_answer_is_one_line(capsys):
    import dask

    with socket.socket() as mute, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        mute.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{mute.getsockname()[1]}"
        assert main(["evaluate", "MUTAG", "--model", "sp", "--scheduler", address]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert address in line
