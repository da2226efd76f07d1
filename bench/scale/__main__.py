"""python -m bench.scale [SIZE | FOLDER]...

Each argument is a number of papers to generate, or a folder with the tables.
"""

import argparse
import compileall
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import citewalk
from bench.scale import alone, workload
from bench.scale.contest import Outcome
from bench.scale.generate import TWIN, generate
from bench.support import DATA, p95
from citewalk.graph.model.ids import normalise

PEERS = ("networkx", "igraph", "cypher")
_TASKS = {
    "graph": ("Load papers and citations", statistics.mean),
    "load": ("The same with results", statistics.mean),
    "hub": ("Results citing the hub, median", statistics.median),
    "citing": ("Results citing a usual paper, p95", p95),
    "path": ("A shortest path, p95", p95),
    "no_path": ("No path, usual papers, mean", statistics.mean),
    "no_path_strong": ("No path, strong component, mean", statistics.mean),
    "origins": ("Origins, p95", p95),
    "similar": ("Similar papers, p95", p95),
    "search": ("Search, p95", p95),
    "influential": ("PageRank", statistics.mean),
}


def compete(name: str, tables: Path, work: Path) -> Outcome:
    print(f"Running {name}…", file=sys.stderr)
    command = [sys.executable, "-m", "bench.scale.contest", name, str(tables), str(work)]
    outcome: Outcome = json.loads(subprocess.check_output(command))
    return outcome


def agree(task: str, ours: Any, theirs: Any) -> bool:
    """Similar papers are ranked differently, so the peer's counts of all candidates check ours."""
    if task == "similar":
        counted = {normalise(paper): counts for paper, counts in theirs.items()}
        known = (paper for paper in ours if not paper.startswith(TWIN.lower()))
        return all(ours[p] == counted.get(p, [0, 0]) for p in known) and bool(ours or not theirs)
    return bool(ours == (list(map(normalise, theirs)) if task == "influential" else theirs))


def disagreements(outcomes: dict[str, Outcome]) -> list[str]:
    return [
        f"{name} on {task}: {theirs!s:.300}, but citewalk: {ours!s:.300}"
        for name, outcome in list(outcomes.items())[1:]
        for task, answers in outcome["answers"].items()
        for ours, theirs in zip(outcomes["citewalk"]["answers"][task], answers, strict=True)
        if not agree(task, ours, theirs)
    ]


def shown(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.1f} ms"


def print_table(outcomes: dict[str, Outcome]) -> None:
    """Each peer's time is followed by its ratio to citewalk's."""
    print(f"{'':36}" + "".join(f"{name:>20}" for name in outcomes))
    for task, (title, summary) in _TASKS.items():
        times = [o["seconds"].get(task) and summary(o["seconds"][task]) for o in outcomes.values()]
        ours, *theirs = times
        cells = [shown(ours), *(f"{shown(t)} {t / ours:6.2f}×" if t else "" for t in theirs)]
        print(f"{title:36}" + "".join(f"{cell:>20}" for cell in cells))
    for part, title in (("graph", "Peak memory of the load"), ("load", "The same with results")):
        peaks = (o["peak_mb"][part] for name, o in outcomes.items() if name != "cypher")
        print(f"{title:36}" + "".join(f"{peak:>17,} MB" for peak in peaks))


def print_alone(work: Path, asked: workload.Workload, options: argparse.Namespace) -> None:
    store, repeats = work / "bench.db", options.repeats
    ours = alone.command_line(store, repeats, "results-citing", asked["citing"][0][0], "--depth", 3)
    bare = alone.bare_start(repeats)
    print(f"One question, with process start: {shown(ours)}; {ours / bare:.2f} times {shown(bare)}")
    again = alone.command_line(store, repeats, "influential")
    print(f"PageRank again, with process start: {shown(again)}")
    large, small = (alone.one_page(place, repeats) for place in (store, work / "small.db"))
    print(
        f"One more page: {shown(large)}; {large / small:.1f} times a small store's {shown(small)}"
    )
    coming_and_going = citewalk.open(store).stats().citations // 50
    served = alone.under_load(store, asked, options.seconds, coming_and_going)
    print(
        f"{alone.CLIENTS} clients during {served.writes} writes: {served.a_second:.0f} requests a "
        f"second, p95 {shown(p95(served.seconds))}, {served.errors} errors, {served.wrong} wrong, "
        f"{served.memory_mb} MB"
    )
    idle, busy = alone.beside_expensive(store, asked, options.seconds)
    print(f"A look-up's p95: {shown(idle)} idle, {shown(busy)} beside four expensive requests")
    if served.errors or served.wrong:
        sys.exit("The server failed.")


def measure(data: str, work: Path, options: argparse.Namespace) -> Outcome:
    tables = work / "tables" if data.isdigit() else Path(data)
    if data.isdigit():
        generate(tables, int(data))
    asked = workload.draw(tables, options.sample)
    (work / "workload.json").write_text(json.dumps(asked))
    outcomes = {name: compete(name, tables, work) for name in ("citewalk", *options.peers)}
    stats = citewalk.open(work / "bench.db").stats()
    print(f"\n{stats.papers:,} papers, {stats.citations:,} citations, {stats.results:,} results")
    print_table(outcomes)
    print_alone(work, asked, options)
    if problems := disagreements(outcomes):
        sys.exit("\n".join(["The answers disagree.", *problems]))
    print("The answers agree.", flush=True)
    return outcomes["citewalk"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    real = [str(DATA / "arxiv")] * (DATA / "arxiv").is_dir()
    parser.add_argument("data", nargs="*", default=[*real, "100000", "1000000"])
    parser.add_argument("--sample", type=int, default=200, help="questions of each kind")
    parser.add_argument("--repeats", type=int, default=7, help="of a command or a small load")
    parser.add_argument("--seconds", type=float, default=30, help="how long the server is asked")
    parser.add_argument(
        "--no-cypher", dest="peers", action="store_const", const=PEERS[:2], default=PEERS
    )
    parser.add_argument("--keep", type=Path, help="a new folder for the tables and the stores")
    options = parser.parse_args()
    for package in ("", "api", "graph", "loaders"):  # An installed wheel is compiled too.
        compileall.compile_dir(Path(citewalk.__path__[0], package), quiet=1)
    with tempfile.TemporaryDirectory() as temporary:
        seconds = {}
        for data in options.data:
            work = (options.keep or Path(temporary)) / Path(data).name
            work.mkdir(parents=True)
            seconds[data] = measure(data, work, options)["seconds"]
    if len(sizes := [data for data in seconds if data.isdigit()]) > 1:
        print(f"\nFrom {int(sizes[-2]):,} to {int(sizes[-1]):,} papers, the median grows:")
        for task in seconds[sizes[-1]]:
            small, large = (statistics.median(seconds[size][task]) for size in sizes[-2:])
            print(f"  {task:12} {large / small:5.1f} times ({shown(small)} to {shown(large)})")


if __name__ == "__main__":
    main()
