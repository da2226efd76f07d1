"""How long `news` takes for 200 watched things.

    python -m bench.news STORE

STORE is the real one with `papers/corpus --papers`. It is copied, and not changed. The things are
the most cited papers, the first authors of those, and the largest boards and tasks.
"""

import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from statistics import median

import citewalk
from bench.support import most_cited, real_store, timed

PAPERS, AUTHORS, BOARDS, TASKS = 100, 40, 50, 10


def subjects(graph: citewalk.Citewalk) -> list[str]:
    papers = most_cited(graph)
    authors: dict[str, str] = {}
    for paper in papers:
        for name in graph.paper(paper).authors[:1]:
            with suppress(citewalk.CitewalkError):
                authors[graph.author(f"{name}@{paper}").taken_for[0].id] = f"author:{name}@{paper}"
        if len(authors) == AUTHORS:
            break
    tasks = sorted(graph.tasks(limit=10**4).items, key=lambda task: -task.results)[:TASKS]
    boards = [f"benchmark:{board.id}" for board in graph.benchmarks(limit=BOARDS).items]
    return [*papers[:PAPERS], *authors.values(), *boards, *(f"task:{task.id}" for task in tasks)]


def report(what: str, store: Path) -> None:
    command = [sys.executable, "-m", "citewalk", "--store", str(store), "news"]
    seconds = median(
        timed(lambda: subprocess.run(command, check=True, capture_output=True)) for _ in range(5)
    )
    answer = citewalk.open(store).news()
    print(f"{what}: {answer.total:,} items on {answer.watched} things, {seconds:.2f} s")


def main() -> None:
    with real_store() as original, tempfile.TemporaryDirectory() as folder:
        graph = citewalk.open(store := Path(original.copy(Path(folder, "news.db")).file))
        watched = subjects(graph)
        print(f"watch: {timed(lambda: graph.watch(*watched)):.1f} s")
        report("Nothing new", store)
        boards = [name.removeprefix("benchmark:") for name in watched if name[:10] == "benchmark:"]
        lines = ["task,dataset,metric,value,method,paper"]
        for number, board in enumerate(graph.leaderboard(name, limit=9) for name in boards):
            own = f'"{board.benchmark.task}","{board.benchmark.dataset}","{board.metric}"'
            values = [row.value for row in board.items if row.value]
            lines += (f"{own},{v * 1.001},Net{number}-{v},lab:{number}" for v in values)
        Path(folder, "results.csv").write_text("\n".join(lines))
        citations = (f"lab:{n},{watched[n * n % 97]}\n" for n in range(5_000))
        Path(folder, "citations.csv").write_text("citing,cited\n" + "".join(citations))
        graph.load(Path(folder, "results.csv"), Path(folder, "citations.csv"))
        report("After a busy month", store)
        print(f"news --seen: {timed(lambda: graph.news(seen=True)):.1f} s")
        report("Once it is seen", store)


if __name__ == "__main__":
    main()
