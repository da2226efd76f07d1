"""Finding the papers in a folder, and the main file among the documents of one paper."""

import re
from collections.abc import Iterator
from pathlib import Path

from citewalk.graph import limits
from citewalk.graph.model import ids
from citewalk.graph.vocabulary import any_of
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.latex import without_comments

ENDINGS = (".tex", ".bbl", ".pdf", ".gz", ".xz", ".bz2", ".tgz", ".tar", ".zip")
_ARXIV_ID = re.compile(
    r"(?i)(?:arxiv[-_.:])?(\d{4}\.\d{4,5}|[a-z-]+_?\d{7})(?:v\d+)?(?:(?:\.[a-z]+\d?)*)"
)
_MOST_DRAFTS = 5
_DOCUMENT = re.compile(r"\\begin\s*{document}")
_PART = re.compile(r"\\documentclass\s*+(?:\[[^\]\[]*+\]\s*+)?{(?:standalone|subfiles)}")
_NO_PAPER = re.compile(r"\\documentclass\s*+(?:\[[^\]\[]*+\]\s*+)?{(?:beamer|\w*letter|\w*poster)}")
_INPUT = re.compile(r"\\(?:input|include|subfile)\s*+{(?:\./)?([^{}]*?)(?:\.tex)?}")
_REFERENCES = re.compile(
    r"\\(?:\w*bibliography\b|bibitem|addbibresource|input|include\b|\w*import)"
)
_BESIDE_THE_PAPER = re.compile(rf"(?i)(?<![a-z])(?:{any_of('side-documents')})(?![a-z])")
# A line of arXiv's 00README.XXX, or an entry of its 00README.json or 00README.yaml.
_TOP_LEVEL = re.compile(
    r"(?m)^(\S+)[ \t]+toplevelfile"
    r'|filename"?: *"?([^\s",]+)"?,?\s++"?usage"?: *"?toplevel'
    r'|usage"?: *"?toplevel"?,?[ \t]*+\n?[ \t]*+"?filename"?: *"?([^\s",]+)'
)
_USUAL_NAMES = ("main", "ms")


def id_in_name(name: str) -> str | None:
    """
    >>> [id_in_name(n) for n in ("1810.04805v2.tar.gz", "hep-th9711200", "1810.04805-notes.pdf")]
    ['arxiv:1810.04805', 'arxiv:hep-th/9711200', None]
    """
    if not (found := _ARXIV_ID.fullmatch(name)):
        return None
    spelled = re.sub(r"_?(?=\d{7}$)", "/", found[1], count=1)
    try:
        paper = ids.normalise(spelled)
    except ids.BadIdError:
        return None
    month = ids.arxiv_month([paper])
    return paper if month and 0 < int(month[5:]) <= 12 else None


def version_in(path: str | Path) -> int | None:
    """The version number in the file's name, or else in its folder's.

    >>> [version_in(path) for path in ("1810.04805v2.pdf", "draft_v3/main.tex", "rev2.tex")]
    [2, 3, None]
    """
    found = re.findall(r"(?i)(?<![a-z])v(\d{1,3})(?!\d)", "/".join(Path(path).parts[-2:]))
    return int(found[-1]) if found else None


def documents_in(folder: Path) -> dict[Path, str]:
    """Read each whole document, except standalone figures and files that another one inputs."""
    texts = {path: without_comments(_sketch(path)) for path in _files(folder, "*.[tT][eE][xX]")}
    whole = (path for path, text in texts.items() if _DOCUMENT.search(text))
    found = {path: texts[path] for path in whole if not _PART.search(texts[path])}
    inputs = {name for path in found for name in _INPUT.findall(texts[path]) if name != path.stem}
    return {path: text for path, text in found.items() if path.stem not in inputs} or found


def main_file(folder: InputFile) -> Path:
    main, *others = _likely_mains(folder.path)
    if others:
        raise folder.refusal(
            f"nothing tells which is the paper: {', '.join(p.name for p in (main, *others))}. "
            "Name the file that is meant, or call it main.tex and set the others aside"
        )
    return main


def _likely_mains(folder: Path) -> list[Path]:
    """The candidates for the main file. Length is no evidence, since old drafts can be longer."""
    documents = documents_in(folder)
    readmes = (_TOP_LEVEL.findall(_sketch(path)) for path in _files(folder, "00README*"))
    declared = {"".join(names) for found in readmes for names in found}
    left = [path for path in documents if path.name in declared] or list(documents)
    left = [path for path in left if not _NO_PAPER.search(documents[path])] or left
    left = [path for path in left if not _BESIDE_THE_PAPER.search(path.stem)] or left
    built = [path for path in left if path.with_suffix(".bbl").exists()]
    named = [path for path in left if path.stem.lower() in _USUAL_NAMES]
    citing = [path for path in left if _REFERENCES.search(documents[path])]
    agreed = [path for path in named if path in built]
    return agreed or sorted({*built, *named}) or citing or left


def _files(folder: Path, pattern: str) -> list[Path]:
    """Hidden files and links that lead out of the folder are left out."""
    paths = (path for path in sorted(folder.glob(pattern)) if path.name[0] != ".")
    return [path for path in paths if path.is_file() and path.resolve().parent == folder.resolve()]


def _sketch(path: Path) -> str:
    """Decode a file roughly, to look for commands. The chosen file is read again properly."""
    with path.open("rb") as file:
        return file.read(limits.PAPER_TEXT).replace(b"\0", b"").decode(errors="replace")


def is_one_paper(folder: Path) -> bool:
    """Whether it is named by an arXiv id, or has a few documents that name at most one id."""
    mains = documents_in(folder)
    named = {paper for path in mains if (paper := id_in_name(path.name))}
    return bool(mains) and (
        bool(id_in_name(folder.resolve().name)) or (len(mains) <= _MOST_DRAFTS and len(named) <= 1)
    )


def papers_in(folder: Path, *, many: bool = False) -> Iterator[Path]:
    """Yield each paper's folder or file. A `.bbl` or PDF is left out if its `.tex` is there.

    With `many`, each candidate for a folder's main file counts as a paper of its own.
    """
    if is_one_paper(folder):
        mains = _likely_mains(folder) if many else []
        yield from mains if len(mains) > 1 else [folder]
        return
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))
    names = {path.name for path in paths}
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            yield from papers_in(path, many=many)
        elif path.is_file() and (ending := path.suffix.lower()) in ENDINGS:
            is_made = ending in (".bbl", ".pdf") and f"{path.stem}.tex" in names
            yield from () if is_made else (path,)
