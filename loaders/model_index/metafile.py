"""OpenMMLab's metafiles: models with results, in collections that carry the paper."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from citewalk.graph import limits
from citewalk.graph.model.records import MethodRecord, PaperRecord, Record, ResultRecord
from citewalk.loaders import fields
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.model_index.document import Part, as_one_method, parse
from citewalk.loaders.paperswithcode.papers_and_code import mentioned

_SETTINGS = {"parameters": "Parameters", "flops": "FLOPs", "trainingdata": "Training Data"}


@dataclass
class _Metafile:
    file: InputFile

    @cached_property
    def document(self) -> Part:
        return parse(self.file, self.file.text(limits.PAGE_SIZE))

    def imports(self) -> list[Path]:
        """Imports must lie below this file's folder, so that a download cannot read other files."""
        folder = self.file.path.resolve().parent
        named = ((folder / (part.text() or "")).resolve() for part in self.document.parts("import"))
        return [path for path in named if path.is_relative_to(folder) and path.is_file()]

    def collection(self, name: str | None) -> Part:
        """Find a collection here, or in a file that the nearest model-index.yml imports."""
        for metafile in self._family() if name else ():
            for collection in metafile.document.parts("collections"):
                if collection.text("name") == name:
                    return collection
        return Part(None)

    def _family(self) -> Iterator["_Metafile"]:
        yield self
        yield from self._relatives

    @cached_property
    def _relatives(self) -> list["_Metafile"]:
        folders = self.file.path.resolve().parents if self.file.is_local else ()
        index = next((p for folder in folders if (p := folder / "model-index.yml").is_file()), None)
        if not index:
            return []
        root = _Metafile(InputFile(index, str(index)))
        return [root, *(_Metafile(InputFile(path, str(path))) for path in root.imports())]


def _includes(file: InputFile) -> list[Path]:
    metafile = _Metafile(file)
    found = metafile.imports() if file.is_local else []
    if missing := len(metafile.document.parts("import")) - len(found):
        file.drop("Import", f"{missing} of the files that it imports are not beside it")
    return found


def _read(file: InputFile) -> Iterator[Record]:
    metafile = _Metafile(file)
    models = [(model, None) for model in metafile.document.parts("models")]
    inner = [(m, c) for c in metafile.document.parts("collections") for m in c.parts("models")]
    for number, (model, parent) in enumerate([*models, *inner], 1):
        name = model.name
        place = f"model {number} ({name})"
        collection = parent or metafile.collection(model.part("incollection").text())
        paper = _paper(file, place, model) or _paper(file, place, collection)
        code = model.part("code").text("url") or collection.part("code").text("url")
        common = {
            "paper": paper and paper.ids[0],
            "own_method": paper
            and f"model-index gives this paper for {collection.text('name') or name}",
            "repositories": (code,) if code else (),
        }
        results = model.parts("results")
        read = (file.record(place, _result, file, place, model, r, common) for r in results)
        yield from as_one_method([*chain.from_iterable(read)])
        if not results:
            yield from file.record(place, _method, name, common)
        if paper and file.is_first(paper.ids[0]):
            yield paper


def _paper(file: InputFile, place: str, owner: Part) -> PaperRecord | None:
    paper = next(iter(owner.parts("paper")), Part(None))
    title = paper.text("title") if paper.fields else None
    return mentioned(file, place, paper.text("url") or "", title or "")[0]


def _method(name: str | None, common: dict[str, object]) -> list[Record]:
    return [MethodRecord.model_validate({"name": name, **common})]


def _result(
    file: InputFile, place: str, model: Part, result: Part, common: dict[str, object]
) -> list[Record]:
    metadata = model.part("metadata")
    settings = {
        name: ", ".join(part.text() or "" for part in metadata.parts(key))
        for key, name in _SETTINGS.items()
    }
    written = result.part("metrics").values()
    record = fields.lenient(
        file,
        place,
        ResultRecord,
        task=result.text("task") or "",
        dataset=result.text("dataset") or "",
        method=model.name,
        scores=tuple(fields.score(name, raw) for name, raw in written if name),
        config={name: value for name, value in settings.items() if value},
        **common,
    )
    return [record]


def _recognises(file: InputFile) -> bool:
    return bool(re.search(r"(?m)^(?:Collections|Models|Import): *\n *- ", file.head))


FORMAT = Format("model-index", _recognises, _read, includes=_includes)
