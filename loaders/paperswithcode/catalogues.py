"""The archive's methods and datasets."""

from functools import partial

from citewalk.graph.model.records import DatasetRecord, MethodRecord, PaperRecord, Record
from citewalk.graph.model.text import fold
from citewalk.loaders import fields
from citewalk.loaders.containers import jsonfile
from citewalk.loaders.containers.jsonfile import Shape, each_record, keys_in
from citewalk.loaders.input.file import Format, InputFile, UnwantedError
from citewalk.loaders.paperswithcode.papers_and_code import mentioned
from citewalk.loaders.paperswithcode.spam import is_spam

_SPAM = "entries skipped as spam"


class _Paper(Shape):
    title: str | None = None
    url: str | None = None


class _Method(Shape):
    name: str
    full_name: str = ""
    description: str = ""
    paper: _Paper | str = ""
    source_url: str = ""
    source_title: str = ""
    code_snippet_url: str = ""
    num_papers: int = 0


class _Dataset(Shape):
    name: str
    full_name: str = ""
    homepage: str = ""
    paper: _Paper | None = None
    variants: tuple[str, ...] = ()
    num_papers: int = 0


def _method(file: InputFile, place: str, raw: _Method) -> list[Record]:
    if is_spam(f"{raw.name} {raw.full_name.removeprefix(raw.name)}", raw.description):
        raise UnwantedError(_SPAM)
    source, _ = mentioned(file, place, raw.source_url, raw.source_title)
    page = _on_site(file, place, raw.paper)
    # The two are not always one paper, so their ids are joined only if their titles agree.
    if source and page and page.title and fold(page.title) == fold(source.title or ""):
        source.ids += page.ids
    origin = source or page
    method = fields.lenient(
        file,
        place,
        MethodRecord,
        name=raw.name,
        full_name=raw.full_name.strip() or None,
        description=raw.description.strip() or None,
        origin=origin and origin.ids[0],
        repositories=(raw.code_snippet_url,) if raw.code_snippet_url.startswith("http") else (),
        in_catalogue=True,
        used_by=raw.num_papers,
    )
    return [method, origin] if origin else [method]


def _dataset(file: InputFile, place: str, raw: _Dataset) -> list[Record]:
    if is_spam(raw.name, ""):
        raise UnwantedError(_SPAM)
    origin = _on_site(file, place, raw.paper)
    dataset = fields.lenient(
        file,
        place,
        DatasetRecord,
        name=raw.name,
        full_name=raw.full_name.strip() or None,
        variants=tuple(variant for variant in raw.variants if variant.strip()),
        origin=origin and origin.ids[0],
        url=raw.homepage.strip() or None,
        used_by=raw.num_papers,
    )
    return [dataset, origin] if origin else [dataset]


def _on_site(file: InputFile, place: str, paper: _Paper | str | None) -> PaperRecord | None:
    if not isinstance(paper, _Paper):
        return None
    return mentioned(file, place, paper.url or "", paper.title or "")[0]


def _lists_methods(file: InputFile) -> bool:
    keys = keys_in(file.head)
    is_catalogue = "name" in keys and not keys & {"paper_url", "sota"}
    return is_catalogue and bool(keys & {"introduced_year", "source_url"})


read_methods = partial(each_record, shape=_Method, build=_method)
read_datasets = partial(each_record, shape=_Dataset, build=_dataset)
METHODS = Format(
    "pwc-methods", _lists_methods, lambda file: read_methods(file, jsonfile.items(file))
)
DATASETS = Format(
    "pwc-datasets",
    lambda file: {"name", "variants"} <= keys_in(file.head),
    lambda file: read_datasets(file, jsonfile.items(file)),
)
