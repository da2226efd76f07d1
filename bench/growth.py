"""Cases that could take quadratic time, each at one size and at ten times that size.

python -m bench.growth [CASE...]

It fails if ten times the size takes more than fifteen times as long.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow
from pyarrow import parquet

import citewalk
from citewalk.api.present.reports import contents, formats

Work = Iterator[Callable[[], object]]
"""A case prepares its files, and yields what is to be timed."""
MOST_GROWTH = 15


def long_author_lists(graph: citewalk.Citewalk, folder: Path, size: int) -> Work:
    families = ["".join(chr(97 + int(d) * 2) * 2 for d in f"{n:05}") for n in range(size)]
    for name, given, order in (("a", "Ola", 1), ("b", "O.", -1)):
        authors = ";".join(f"{given} {family}" for family in families[::order])
        (folder / f"{name}.csv").write_text(
            f"id,title,authors\n{name},Tides of the North,{authors}\n"
        )
    yield lambda: graph.load(folder)


def _cards(folder: Path, size: int) -> None:
    for n in range(size):
        result = {"task": {"type": "qa"}, "dataset": {"name": "Quiz"}}
        results = [result | {"metrics": [{"type": "acc", "value": n % 3}]}]
        index = json.dumps([{"name": f"model-{n}", "results": results}])
        (folder / f"{n}.md").write_text(f"---\nmodel-index: {index}\n---\n")


def tied_model_cards(graph: citewalk.Citewalk, folder: Path, size: int) -> Work:
    _cards(folder, size)
    yield lambda: graph.load(folder)


def one_tied_card_again(graph: citewalk.Citewalk, folder: Path, size: int) -> Work:
    _cards(folder, size)
    graph.load(folder)
    yield lambda: graph.load(folder / "0.md")


def two_tables_of_tied_rows(graph: citewalk.Citewalk, folder: Path, size: int) -> Work:
    for name in "ab":
        rows = "".join(f"T,D,F1,50,{name}{n}\n" for n in range(size))
        (folder / f"{name}.csv").write_text(f"task,dataset,metric,value,method\n{rows}")
    yield lambda: graph.load(folder)


def report_of_a_long_path(graph: citewalk.Citewalk, folder: Path, size: int) -> Work:
    (folder / "chain.txt").write_text("".join(f"{n} {n + 1}\n" for n in range(size)))
    graph.load(folder)
    answer = graph.path("0", str(size), max_depth=size)
    yield lambda: formats.render(contents.paths(answer), "html", graph.bibliography)


def rows_of_a_wide_parquet_struct(graph: citewalk.Citewalk, folder: Path, size: int) -> Work:
    metrics = pyarrow.struct((f"m{n}", pyarrow.string()) for n in range(2_000))
    row = pyarrow.struct([("model_name", pyarrow.string()), ("metrics", metrics)])
    sota = pyarrow.struct([("rows", pyarrow.list_(row))])
    datasets = pyarrow.list_(pyarrow.struct([("dataset", pyarrow.string()), ("sota", sota)]))
    tasks = [
        {"task": f"T{task}", "datasets": [{"dataset": "D", "sota": {"rows": rows}}]}
        for task in range(size // 30)
        for rows in [[{"model_name": f"M{n}", "metrics": {f"m{task}": f"{n}"}} for n in range(30)]]
    ]
    schema = pyarrow.schema([("task", pyarrow.string()), ("datasets", datasets)])
    parquet.write_table(pyarrow.Table.from_pylist(tasks, schema), folder / "tables.parquet")
    yield lambda: graph.load(folder)


def _career(
    graph: citewalk.Citewalk, folder: Path, size: int, byline: Callable[[int], str]
) -> None:
    """Each paper cites five earlier ones and reports a result."""
    papers = "".join(f"p:{n},Study {_word(n)},{2000 + n % 25},{byline(n)}\n" for n in range(size))
    citations = "".join(f"p:{n},p:{n * k // 6}\n" for n in range(1, size) for k in range(1, 6))
    results = "".join(f"T,D{n // 50},F1,{n % 97},M{n},p:{n}\n" for n in range(size))
    (folder / "papers.csv").write_text(f"id,title,year,authors\n{papers}")
    (folder / "citations.csv").write_text(f"citing,cited\n{citations}")
    (folder / "results.csv").write_text(f"task,dataset,metric,value,method,paper\n{results}")
    graph.load(folder)


def _word(number: int) -> str:
    return "".join(chr(97 + 2 * int(digit)) + "a" for digit in f"{number:05}").capitalize()


def _one_person(n: int) -> str:
    """One co-author is on every paper, and every fifth paper has only the initial."""
    return f"{'Ola' if n % 5 else 'O.'} Ade;Kai Brin;Min {_word(n // 3)}"


def _many_people(n: int) -> str:
    """Each Ola Ade has four papers. Other authors are called Ola or Ade, so the name is common."""
    if n % 8 >= 4:
        return "Ola Lind;Bo Ade"
    return f"{'Ola' if n % 4 else 'O.'} Ade;Min {_word(n // 4)};Eva {_word(n // 4)}son"


def author_who_is_one_person(graph: citewalk.Citewalk, folder: Path, size: int) -> Work:
    _career(graph, folder, size, _one_person)
    yield lambda: graph.author("Ola Ade")


def author_who_is_many_people(graph: citewalk.Citewalk, folder: Path, size: int) -> Work:
    _career(graph, folder, size, _many_people)
    yield lambda: graph.author("Ola Ade")


def impact_of_an_author(graph: citewalk.Citewalk, folder: Path, size: int) -> Work:
    _career(graph, folder, size, _one_person)
    yield lambda: graph.impact(author="Ola Ade")


CASES = {
    long_author_lists: 500,
    tied_model_cards: 400,
    one_tied_card_again: 400,
    two_tables_of_tied_rows: 500,
    report_of_a_long_path: 100,
    rows_of_a_wide_parquet_struct: 300,
    author_who_is_one_person: 1_000,
    author_who_is_many_people: 1_000,
    impact_of_an_author: 1_000,
}


def seconds(case: Callable[[citewalk.Citewalk, Path, int], Work], size: int) -> float:
    with tempfile.TemporaryDirectory() as place:
        (folder := Path(place, "files")).mkdir()
        [work] = case(citewalk.open(Path(place, "store")), folder, size)
        start = time.process_time()
        work()
        return time.process_time() - start


if __name__ == "__main__":
    print("| Case | Size | CPU seconds | At ten times the size | Ratio |\n" + "| --- " * 5 + "|")
    ratios = []
    for case, size in CASES.items():
        if case.__name__ in (sys.argv[1:] or [case.__name__]):
            small, large = (min(seconds(case, n) for _ in range(3)) for n in (size, 10 * size))
            name = case.__name__.replace("_", " ").capitalize()
            ratios.append(large / small)
            print(f"| {name} | {size:,} | {small:.2f} | {large:.2f} | {ratios[-1]:.1f} |")
    sys.exit(max(ratios) > MOST_GROWTH)
