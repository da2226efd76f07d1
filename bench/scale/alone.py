"""What is measured of citewalk alone: its command line, a small load, and a busy server."""

import random
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlencode

import httpx2

import citewalk
from bench.scale.contest import memory_mb
from bench.scale.workload import Workload
from bench.support import p95, serving, timed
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


def bare_start(repeats: int) -> float:
    """Time a Python process that imports only the libraries that every question needs."""
    words = [sys.executable, "-c", "import numpy, typer; from pydantic import BaseModel"]
    start = partial(subprocess.run, words, check=True)
    return statistics.median(timed(start) for _ in range(repeats))


def one_page(store: Path, repeats: int) -> float:
    graph, times = citewalk.open(store), []
    graph.load(EXAMPLES / "dialogue-generation.md")
    for _ in range(repeats):
        times.append(timed(partial(graph.load, _PAGE)))
        graph.unload(_PAGE)
    graph.unload(EXAMPLES / "dialogue-generation.md")
    return statistics.median(times)


def under_load(store: Path, workload: Workload, seconds: float, citations: int) -> Served:
    """Ask a server during writes. These touch only new papers, so no answer may change."""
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
                    took, memory = answer.elapsed.total_seconds(), _memory(process)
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


def beside_expensive(store: Path, workload: Workload, seconds: float) -> tuple[float, float]:
    """A look-up's p95 on an idle server, and beside four clients that ask for the hub's results."""
    [(hub,), *_], papers = workload["hub"], [paper for (paper,) in workload["citing"]]
    with serving(store) as (address, _), httpx2.Client(base_url=address, timeout=120) as client:

        def repeat(paths: list[str], seconds: float) -> list[float]:
            end, times = time.monotonic() + seconds, []
            for path in cycle(paths):
                times.append(client.get(path).raise_for_status().elapsed.total_seconds())
                if times[1:] and time.monotonic() > end:
                    break
            return times

        cheap = [f"/api/v1/papers/{quote(paper)}" for paper in papers]
        expensive = [f"/api/v1/papers/{quote(hub)}/citing-results?depth=3&limit=2000"]
        repeat(expensive + cheap, seconds / 6)
        idle = repeat(cheap, seconds / 6)
        with ThreadPoolExecutor(4) as others:
            asking = others.map(repeat, [expensive] * 4, [seconds / 3] * 4)
            busy = repeat(cheap, seconds / 3)
            list(asking)
    return p95(idle), p95(busy)


def _memory(server: int) -> int:
    workers = Path(f"/proc/{server}/task/{server}/children").read_text().split()
    return sum(memory_mb("RssAnon", process) for process in (server, *map(int, workers)))


def _paths(workload: Workload) -> list[str]:
    """Longer searches are left out. They weigh words by rarity, which any new paper changes."""
    hub, short = workload["hub"][:1], [q for (q,) in workload["search"] if len(q.split()) < 3]
    return [
        f"/api/v1/{path}"
        for path in (
            *(f"papers/{quote(p)}/citing-results?depth=3" for (p,) in workload["citing"] + hub),
            *(f"papers/{quote(paper)}/similar" for (paper,) in workload["similar"]),
            *(f"benchmarks/{quote(board)}/origins" for (board,) in workload["origins"]),
            *(f"paths?{urlencode({'from': a, 'to': b})}" for a, b in workload["path"]),
            *(f"search?{urlencode({'q': words})}" for words in short),
        )
    ]
