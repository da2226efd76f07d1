"""What is measured of citewalk alone: its command line, a small load, and a busy server."""

import random
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode

import httpx2

import citewalk
from bench.scale.contest import memory_mb
from bench.scale.workload import Workload
from bench.support import serving, timed
from citewalk.api.demo import EXAMPLES

CLIENTS = 16
_PAGE = EXAMPLES / "convai2.md"


class Served(NamedTuple):
    seconds: list[float]
    a_second: float
    errors: int
    wrong: int
    writes: int
    memory_mb: int


def command(store: Path, *arguments: object) -> None:
    words = [sys.executable, "-m", "citewalk", "--store", store, *arguments]
    subprocess.run(list(map(str, words)), check=True, capture_output=True)


def command_line(store: Path, repeats: int, *arguments: object) -> float:
    return statistics.median(timed(partial(command, store, *arguments)) for _ in range(repeats))


def one_page(store: Path, repeats: int) -> float:
    graph, times = citewalk.open(store), []
    graph.load(EXAMPLES / "dialogue-generation.md")
    for _ in range(repeats):
        times.append(timed(partial(graph.load, _PAGE)))
        graph.unload(_PAGE)
    graph.unload(EXAMPLES / "dialogue-generation.md")
    return statistics.median(times)


def under_load(store: Path, workload: Workload, seconds: float, citations: int) -> Served:
    """Citations among new papers come and go, so every answer must stay as it was."""
    extra = store.with_name("extra.csv")
    edges = (f"new:{n // 10},new:{n * 7919 % (citations // 10)}\n" for n in range(citations))
    extra.write_text("citing,cited\n" + "".join(edges))
    with serving(store) as (address, process), httpx2.Client(base_url=address) as client:
        expected = {path: client.get(path).raise_for_status().text for path in _paths(workload)}
        end = time.monotonic() + seconds

        def ask(seed: int) -> list[tuple[float, bool, bool, int]]:
            chance, seen = random.Random(seed), []
            with httpx2.Client(base_url=address, timeout=120) as own:
                while time.monotonic() < end:
                    path = chance.choice(list(expected))
                    answer = own.get(path)
                    is_wrong = answer.is_success and answer.text != expected[path]
                    took, memory = answer.elapsed.total_seconds(), memory_mb("RssAnon", process)
                    seen.append((took, not answer.is_success, is_wrong, memory))
            return seen

        with ThreadPoolExecutor(CLIENTS) as clients:
            asking, writes = clients.map(ask, range(CLIENTS)), 0
            while time.monotonic() < end:
                command(store, "load", extra)
                command(store, "unload", extra)
                writes += 2
            times, errors, wrong, memory = zip(*(r for rows in asking for r in rows), strict=True)
    return Served(list(times), len(times) / seconds, sum(errors), sum(wrong), writes, max(memory))


def _paths(workload: Workload) -> list[str]:
    hub = workload["hub"][:1]
    return [
        f"/api/v1/{path}"
        for path in (
            *(f"papers/{quote(p)}/citing-results?depth=3" for (p,) in workload["citing"] + hub),
            *(f"papers/{quote(paper)}/similar" for (paper,) in workload["similar"]),
            *(f"benchmarks/{quote(board)}/origins" for (board,) in workload["origins"]),
            *(f"paths?{urlencode({'from': a, 'to': b})}" for a, b in workload["path"]),
            *(f"search?{urlencode({'q': words})}" for (words,) in workload["search"]),
        )
    ]
