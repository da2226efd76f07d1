"""Which file of a folder is the paper, and archives that are damaged or unpack without end."""

import gzip
import io
import tarfile
import zipfile

import pytest

from citewalk import InvalidInputError
from citewalk.api.present.views import review as views
from tests.drafts import BBL, PAPERS, archive, draft

OLD = draft().replace("Wicks for", "Older Wicks for") + "% A longer text.\n" * 50
TITLE = "WickNet: Wicks for Harbour Image Classification"


@pytest.mark.parametrize(
    ("main", "others"),
    [
        ("main.tex", {"main2.tex": OLD}),
        ("wick.tex", {"wick_old.tex": OLD, "supplement.tex": OLD, "supplement.bbl": BBL}),
        ("b.tex", {"a.tex": OLD, "b.bbl": BBL}),
        ("b.tex", {"main.tex": OLD, "00README.XXX": "b.tex toplevelfile\n"}),
        (
            "b.tex",
            {
                "a.tex": OLD,
                "00README.json": '{"sources": [{"usage": "ignore", "filename": "a.tex"},\n'
                '{"usage": "toplevel",\n "filename": "b.tex"}]}',
            },
        ),
        ("b.tex", {"a.tex": r"\documentclass{article}\begin{document}A proof.\end{document}"}),
    ],
)
def test_the_main_file_is_told_by_a_sign_and_named(graph, load, save, main, others):
    load(papers=PAPERS)
    save("paper/figure.tex", r"\documentclass[tikz]{standalone}\begin{document}\end{document}")
    for name, text in {main: draft(), **others}.items():
        folder = save(f"paper/{name}", text).parent
    answer = graph.review(folder)
    assert (answer.main_file, answer.paper.title) == (main, TITLE)
    assert main in str(next(iter(views.review(answer))))


@pytest.mark.parametrize(
    "files",
    [{"a.tex": draft(), "b.tex": OLD}, {"b.tex": draft(), "b.bbl": BBL, "main.tex": OLD}],
)
def test_two_drafts_with_no_clear_sign_are_both_listed(graph, save, files):
    for name, text in files.items():
        folder = save(f"paper/{name}", text).parent
    listed = ", ".join(name for name in files if name.endswith(".tex"))
    for path in (folder, save("paper.tgz", archive(files))):
        for read in (graph.load, graph.review):
            with pytest.raises(InvalidInputError, match=listed):
                read(path)
    assert len(graph.load(folder, papers=True).sources) == 2


def test_a_source_folder_is_a_paper_whether_it_has_a_bib_or_a_bbl(graph, save):
    one = save("one/main.tex", draft(ending="")).parent
    save("one/main.bbl", BBL)
    two = save("two/main.tex", draft(ending=r"\bibliography{refs}").replace("Wick", "Oil")).parent
    save("two/refs.bib", "@misc{boats, title={Boats}}\n@misc{unused, title={Never Cited}}\n")
    assert [source.format for source in graph.load(one, two).sources] == ["latex", "latex"]
    assert [paper.title for paper in graph.references("OilNet").items] == ["Boats"]


def zipped(files, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return packed.getvalue()


def with_header(name="a.tex", tar_format=tarfile.GNU_FORMAT, **fields):
    member = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(member, field, value)
    return gzip.compress(member.tobuf(tar_format) + bytes(10_240))


FILES = {"main.tex": draft(), "notes.txt": "x" * 600}
TAR = gzip.decompress(archive(FILES))
SECOND_HEADER = TAR.index(b"notes.txt")
BOMB = zipped({"a.tex": " " * 20 * 2**20}, zipfile.ZIP_DEFLATED)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped(FILES)[:-300], "damaged"),
        (zipped(FILES).replace(b"WickNet", b"WackNet"), "damaged"),
        (TAR[:SECOND_HEADER], "damaged"),
        (TAR[: SECOND_HEADER + 100], "damaged"),
        (TAR.replace(b"notes.txt", b"notes.text"), "damaged"),
        (archive(FILES)[:-4], "cut short"),
        (with_header("a" * 2**20), "header is over"),
        (with_header("a" * 2**20, tarfile.PAX_FORMAT), "header is over"),
        (with_header("1" * 50_000, tarfile.PAX_FORMAT), "damaged"),
        (with_header(type=tarfile.GNUTYPE_SPARSE), "sparse"),
        (with_header("a/" * 1_500 + "a.tex"), "nested"),
        (with_header(size=2**30), "unpacked"),
        (zipped({"a.tex": "", "a.zip": BOMB, "b.zip": BOMB}), "unpacked"),
        (zipped(FILES, zipfile.ZIP_BZIP2), "Deflate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused(graph, save, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        graph.load(save("paper", content))


def test_an_archive_gives_inputs_of_any_name(graph, save):
    files = {"main.tex": draft(ending=r"\input{end.inc}"), "end.inc": BBL}
    graph.load(save("a.tgz", archive(files)), strict=True)
    assert graph.paper(TITLE).references == 2


def test_among_many_papers_one_in_another_encoding_is_skipped(graph, save):
    latin = BBL.replace("Ade", "Adé").encode("latin-1")
    path = save("all.zip", zipped({"2101.00001.bbl": BBL, "2101.00002.bbl": latin}))
    [source] = graph.load(path).sources
    assert [problem.place for problem in source.problems] == ["2101.00002.bbl"]
    assert graph.load(path, encoding="latin-1").stats.citations == 4
