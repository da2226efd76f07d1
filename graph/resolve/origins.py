"""Guessing which paper introduced a method, if no source says. The first rule that fits wins.

1. The reporting paper's title names the method.
2. The method's row in the reporting paper cites another paper.
3. The name is a catalogue's method plus a size, setting or remark: "BERT-large (single model)".
4. The name is the short name of one loaded title, and that paper is of the board's field and time.
5. A row takes the method for the reporting paper's own. The name must not be in the catalogue, and
   the paper must be neither a study of others' methods nor just the origin of one of its parts.
"""

import re
from collections.abc import Sequence

from citewalk.graph.model.dates import months_after
from citewalk.graph.model.nodes import PaperLink
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.text import loose, short_names, squash, words
from citewalk.graph.resolve.components import Known
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.resolve.origin_fit import WIDELY_USED, Use, may_come_from
from citewalk.graph.resolve.row_origins import is_a_study
from citewalk.graph.vocabulary import any_of

_REMARK = re.compile(r"\([^()]*\)|\[[^][]*\]")
_SETTING = re.compile(r"^\S+ ([a-z]+)$")  # As in "DQN noop".
_SIZE = re.compile(any_of("method-variants"))
_CREDITED = re.compile(
    r"\bet\.? al\b|[(\[ ,](?:19|20)\d\d[a-z]?[)\]]|\[\d+\]"
)  # As in "(Lee, 2019)".
_NOT_A_METHOD = re.compile(r"\b(?:baselines?|humans?|random|majority|oracle|chance|upper bound)\b")


def infer_origin(
    name: str,
    paper: Paper | None,
    use: Use,
    known: Sequence[Known],
    by_rows: Sequence[PaperLink],
    inputs: RuleInputs,
) -> PaperLink | None:
    core = [word for word in words(_REMARK.sub(" ", name)) if not _SIZE.fullmatch(word)]
    if not core or _NOT_A_METHOD.search(" ".join(words(name))):
        return None
    if paper and _title_names(paper.title or "", name, core):
        return _guess(paper.id, f"the title of the paper that reports {name} names it")
    if cited := [link for link in by_rows if paper and link.paper != paper.id]:
        return cited[0]
    remarks = {
        word
        for remark in (*_REMARK.findall(name), *_SETTING.findall(name))
        for word in words(remark)
    }
    for method in known[:1]:
        rest = set(words(" ".join(method.rest)))
        if all(_SIZE.fullmatch(word) for word in rest - remarks) and not rest >= set(core):
            reason = f"{name} is {method.record.name}, whose origin a methods catalogue gives"
            return _guess(method.origin.id, reason)
    titled = _titled(name, core, use, inputs)
    if titled and not (paper and months_after(titled.appeared, paper.appeared) > 0):
        return _guess(
            titled.id, f"it is the only paper in this field whose title fits the name {name}"
        )
    is_anothers = inputs.catalogued("".join(core)) or (paper and paper in (m.origin for m in known))
    if not paper or is_anothers or is_a_study(paper) or _CREDITED.search(name):
        return None
    return next(iter(by_rows), None)


def _title_names(title: str, name: str, core: list[str]) -> bool:
    """Whether the name is the title's short name, or the initials of its first words."""
    spellings = {"".join(core), squash(_REMARK.sub(" ", name))}
    if spellings.intersection(map(squash, short_names(title))):
        return True
    initials = "".join(word[0] for word in words(title))
    return len(core) == 1 and len(core[0]) > 2 and name.isupper() and initials.startswith(core[0])


def _titled(name: str, core: list[str], use: Use, inputs: RuleInputs) -> Paper | None:
    """The only fitting paper titled "NAME: ...". Case matters up to five letters (PALM, PaLM)."""
    bare = _REMARK.sub(" ", name)
    for spelled in dict.fromkeys((loose(bare), "".join(core) if "+" not in bare else "")):
        found = [
            paper
            for paper in inputs.short_named(spelled)
            if loose(head := paper.name.partition(":")[0]) == spelled
            and (len(spelled) > 5 or head in name)
            and may_come_from(paper, head, use, inputs)
            and not _is_classic(head, inputs)
        ]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _is_classic(name: str, inputs: RuleInputs) -> bool:
    """Whether a method is widely used but has no known origin. Its name heads studies of it too."""
    records = [record for _, record in inputs.catalogued(squash(name))]
    return any(record.used_by >= WIDELY_USED and not record.origin for record in records)


def _guess(paper: str, reason: str) -> PaperLink:
    return PaperLink(paper=paper, inferred=True, reason=reason)
