"""Time skdeepmap beside its peers: ``python benchmarks --data FOLDER [SECTION ...]``.

Each finished case goes to a log and is not run again, so a run can be stopped and resumed.
"""

import argparse
import json
import subprocess
import sys
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path

import harness
import processes  # noqa: F401 (it notes the environment)

HERE = Path(__file__).parent
SECTIONS = {
    "epochs": "an epoch of the paper's three models against PyTorch Geometric's GIN",
    "shapes": "the same on large, skewed and generated graphs",
    "dense": "an epoch and a grid search against the paper's dense Keras network",
    "fits": "the default model's fit and cross-validation against that GIN",
    "features": "WL features and fields against GraKeL",
    "prediction": "one graph, and a whole set, against that GIN",
    "growth": "ten times the graphs, and graphs ten times the size",
    "repeats": "500 fits in one process, and what a second fit compiles",
    "threads": "n_jobs=2 against n_jobs=1",
    "commands": "the import and the commands, from a cold process",
    "accuracy": "that GIN's accuracy on NCI1 (slow; run only when named)",
    "million": "a million generated molecules (slow; run only when named)",
}
ONLY_WHEN_NAMED = ("accuracy", "million")
SCRIPTS = {"reading": ["reading.py"], "kernels": ["kernels.py"], "networks": ["gnn.py", "speed"]}


def run_section(name: str, options: argparse.Namespace) -> None:
    """Run the chosen cases that the log lacks, then print all that it holds of this section."""
    section = import_module(f"sections.{name}")
    records = map(json.loads, options.log.read_text().splitlines())
    done = {record["case"]: record["rows"] for record in records if record["section"] == name}
    for case, work in section.CASES.items():
        is_chosen = any(fnmatchcase(case, pattern) for pattern in options.cases)
        if is_chosen and (options.again or case not in done):
            print(f"{name}: {case}", file=sys.stderr, flush=True)
            done[case] = work(options.data)
            with options.log.open("a") as log:
                print(json.dumps({"section": name, "case": case, "rows": done[case]}), file=log)
    rows = [{"case": case, **row} for case in section.CASES for row in done.get(case, [])]
    if rows and hasattr(section, "summary"):
        rows += section.summary(rows)
    print(f"\n{name}: {SECTIONS[name]}")
    for columns in dict.fromkeys(map(tuple, rows)):
        harness.report([row for row in rows if tuple(row) == columns])


def main() -> None:
    listing = [f"  {name:<12}{text}" for name, text in SECTIONS.items()]
    listing += [f"  {name:<12}runs {' '.join(script)}" for name, script in SCRIPTS.items()]
    parser = argparse.ArgumentParser(
        prog="python benchmarks",
        description=__doc__,
        epilog="\n".join(["sections:", *listing]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    everything = [*SECTIONS, *SCRIPTS]
    usual = [name for name in everything if name not in ONLY_WHEN_NAMED]
    parser.add_argument("sections", nargs="*", metavar="SECTION", default=usual)
    parser.add_argument("--data", type=Path, required=True, help="folder with tu/, mat/ and csv/")
    parser.add_argument("--cases", nargs="+", default=["*"], help="run only these; * is a wildcard")
    parser.add_argument("--again", action="store_true", help="run cases that the log holds, too")
    parser.add_argument("--log", type=Path, default=HERE / "results" / "speed.jsonl")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in everything]:
        parser.error(f"there is no section {unknown[0]!r}")
    options.log.parent.mkdir(parents=True, exist_ok=True)
    options.log.touch()
    for name in options.sections:
        if name in SECTIONS:
            run_section(name, options)
        else:
            script, *arguments = SCRIPTS[name]
            command = [sys.executable, HERE / script, *arguments, "--data", options.data]
            subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
