"""Ten-fold accuracy of the kernel models, with every choice made inside the training folds.

Each finished cell is appended to ``--output``, and a second run skips those.
"""

import json
import time
from pathlib import Path

from harness import load, parser, report
from sklearn.model_selection import StratifiedKFold, cross_val_score

from skdeepmap import as_graphs
from skdeepmap.experiments.models.kernels import KERNEL_MODELS, precompute


def main() -> None:
    arguments = parser(__doc__, ["MUTAG", "PTC_MR", "PROTEINS", "NCI1"])
    arguments.add_argument("--models", nargs="+", choices=KERNEL_MODELS, default=[*KERNEL_MODELS])
    arguments.add_argument("--attributes", action="store_true", help="keep vertex attributes")
    arguments.add_argument("--folds", type=int, default=10, help="score only the first of the ten")
    arguments.add_argument("--every", type=int, default=1, help="keep one graph in this many")
    arguments.add_argument("--grid", type=json.loads, help="JSON that replaces part of each grid")
    arguments.add_argument("--output", type=Path, required=True, help="a JSON Lines file")
    options = arguments.parse_args()
    options.output.touch()
    rows = [json.loads(line) for line in options.output.read_text().splitlines()]
    splitter = StratifiedKFold(10, shuffle=True, random_state=7)
    for name in options.datasets:
        graphs, y = (part[:: options.every] for part in load(options.data, name))
        graphs = graphs if options.attributes else as_graphs(graphs, node_attributes=None)
        folds = list(splitter.split(y, y))[: options.folds]
        settings = {key: getattr(options, key) for key in ("attributes", "folds", "every", "grid")}
        for model in options.models:
            cell = {"set": name, "model": model, **settings}
            if any(cell.items() <= row.items() for row in rows):
                continue
            start = time.process_time()
            estimator = KERNEL_MODELS[model](0)
            estimator.set_params(
                param_grid={**(estimator.param_grid or {}), **(options.grid or {})}
            )
            try:
                estimator, X = precompute(estimator, graphs)
            except ValueError as refusal:
                print(f"{model} on {name}: {refusal}")
                continue
            scores = 100 * cross_val_score(estimator, X, y, cv=folds, error_score="raise")
            spent = time.process_time() - start
            rows.append({**cell, "accuracy": scores.mean(), "sd": scores.std(), "CPU s": spent})
            with options.output.open("a") as file:
                print(json.dumps(rows[-1]), file=file)
    report(rows)


if __name__ == "__main__":
    main()
