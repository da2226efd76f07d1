"""Runs one contestant in a process of its own, so that its time and memory are its own.

python -m bench.scale.contest NAME TABLES WORK
"""

import importlib
import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any, TypedDict

DEPTH, PAGE = 3, 50
_WARM_UP = {"influential": 0, "hub": 1, "no_path_strong": 5}
_METHODS = {"hub": "citing", "no_path": "path", "no_path_strong": "path"}


class Outcome(TypedDict):
    seconds: dict[str, list[float]]
    answers: dict[str, list[Any]]
    peak_mb: dict[str, int]


def memory_mb(field: str, process: int | str = "self") -> int:
    found = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    assert found
    return int(found[1]) >> 10


def run(name: str, tables: Path, work: Path) -> Outcome:
    """A contestant calls `loaded` between the citations and the results.

    Questions are asked once to warm up, and timed the second time. PageRank is timed cold.
    If a contestant has a method such as `search_to_compare`, its untimed answer is compared.
    """
    start = time.perf_counter()
    outcome = Outcome(seconds={}, answers={}, peak_mb={})

    def loaded(part: str = "graph") -> None:
        outcome["seconds"][part] = [time.perf_counter() - start]
        outcome["peak_mb"][part] = memory_mb("VmHWM")

    module = importlib.import_module(f"bench.scale.with_{name}")
    contestant = module.Contestant(tables, work, loaded)
    loaded("load")
    try:
        for task, calls in json.loads((work / "workload.json").read_text()).items():
            method = _METHODS.get(task, task)
            if ask := getattr(contestant, method, None):
                for arguments in calls[: _WARM_UP.get(task)]:
                    ask(*arguments)
                for arguments in calls:
                    start = time.perf_counter()
                    outcome["answers"].setdefault(task, []).append(ask(*arguments))
                    outcome["seconds"].setdefault(task, []).append(time.perf_counter() - start)
            if again := getattr(contestant, f"{method}_to_compare", None):
                outcome["answers"][task] = [again(*arguments) for arguments in calls]
    finally:
        if close := getattr(contestant, "close", None):
            close()
    return outcome


if __name__ == "__main__":
    print(json.dumps(run(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))), flush=True)
    os._exit(0)  # Freeing a peer's graph takes a while.
