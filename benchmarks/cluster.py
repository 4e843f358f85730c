"""Time ten folds in this process, and on a loopback Dask cluster of one and of two workers."""

import pickle

import harness
from distributed import Client, LocalCluster
from joblib import parallel_config

from skdeepmap.experiments import compare, make_model

N_EPOCHS = 100


def main() -> None:
    options = harness.parser(__doc__, ["DHFR"]).parse_args()
    model = make_model("deepmap-wl").set_params(deepmapclassifier__max_epochs=N_EPOCHS)
    sets = {name: harness.load(options.data, name) for name in options.datasets}
    rows = []

    def measure(where: str, runs: tuple[str, ...]) -> None:
        for name, (X, y) in sets.items():
            for run in runs:
                (result,) = compare(model, X, y).itertuples()
                row = {"set": name, "MB": len(pickle.dumps(X)) / 1e6, "where": where, "run": run}
                rows.append({**row, "seconds": result.seconds, "accuracy": result.mean})

    measure("this process", ("cold", "warm"))
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, **loopback)
    with cluster, Client(cluster) as client, parallel_config(backend="dask"):
        measure("2 workers", ("cold", "warm"))
        # As it leaves, the worker may log a harmless TypeError from a race in Dask's nanny.
        client.retire_workers(list(client.nthreads())[:1], close_workers=True)
        assert len(client.nthreads()) == 1
        measure("1 worker", ("warm",))
    harness.report(rows)


if __name__ == "__main__":
    main()
