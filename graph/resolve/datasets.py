"""Deriving datasets, and finding the dataset of a board."""

import re

from citewalk.graph.model.nodes import Dataset, DatasetLink, Node, PaperLink
from citewalk.graph.model.records import DatasetRecord
from citewalk.graph.model.tags import Tag
from citewalk.graph.model.text import dataset_key, words
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.resolve.metrics import commonest
from citewalk.graph.resolve.paper_details import longest

_DATA = re.compile(r"\b(?:data ?set|benchmark|corpus|database)", re.IGNORECASE)
_SPLIT = re.compile(r" ?\([^()]*\)$")


def dataset_of(name: str, inputs: RuleInputs) -> DatasetLink:
    """The one described dataset with this name or variant, or else a bare one with this name."""
    for spelling in (name, _SPLIT.sub("", name)):
        key = dataset_key(spelling)
        owners = {
            dataset_key(record.name) for _, record in inputs.filed(Tag.VARIANT + key, DatasetRecord)
        }
        if key in owners or len(owners) == 1:
            owner = key if key in owners else owners.pop()
            records = [record for _, record in inputs.filed(Tag.DATASET + owner, DatasetRecord)]
            known_as = commonest(record.name for record in records)
            return DatasetLink(id=owner, name=known_as, origin=_origin(records, inputs))
    return DatasetLink(id=dataset_key(name), name=name)


def resolve_dataset(key: str, inputs: RuleInputs) -> list[Node]:
    said = inputs.filed(Tag.DATASET + key, DatasetRecord)
    records = [record for _, record in said]
    described = [(record.name, [source]) for source, record in said] or inputs.boards_on(key)
    if not described:
        return []
    dataset = Dataset(
        id=key,
        name=commonest(name for name, _ in described),
        sources=sorted({source for _, sources in described for source in sources}),
        full_name=longest(record.full_name for record in records),
        variants=sorted({variant for record in records for variant in record.variants}),
        origin=_origin(records, inputs),
        url=longest(record.url for record in records),
        used_by=max((record.used_by for record in records), default=0),
    )
    return [dataset]


def _origin(records: list[DatasetRecord], inputs: RuleInputs) -> PaperLink | None:
    """The stated origin, or else a guess. None if records disagree: two datasets share the name."""
    papers = {inputs.paper(record.origin).id for record in records if record.origin}
    if papers or not records:
        return PaperLink(paper=papers.pop()) if len(papers) == 1 else None
    return _titled(records[0], inputs)


def _titled(record: DatasetRecord, inputs: RuleInputs) -> PaperLink | None:
    """Guess the origin from a title such as "NAME: ... Dataset" or "NAME: Its Full Name"."""
    name, full_name = record.name, record.full_name or ""
    spelled_out = set(words(full_name))
    found = {
        paper.id
        for head in (name, f"{full_name.partition(' ')[0]} {name}".strip())
        for paper in inputs.short_named(head)
        if paper.name.startswith(f"{head}:")
        and (
            _DATA.search(paper.name)
            or (len(spelled_out) > 2 and spelled_out <= {*words(paper.name)})
        )
    }
    reason = f"its title names the dataset {name}"
    return PaperLink(paper=found.pop(), inferred=True, reason=reason) if len(found) == 1 else None
