"""The picture of each kind of answer."""

from citewalk.api.present import wording
from citewalk.api.present.diagram.picture import Picture, key_of, paper_node
from citewalk.graph.questions.citing import CitingResults
from citewalk.graph.questions.lineage import Lineage
from citewalk.graph.questions.origins import Origins
from citewalk.graph.questions.paths import Paths
from citewalk.graph.questions.shared.evidence import PathEdge, PathNode

MOST = 12


def of_paths(answer: Paths) -> Picture:
    picture = Picture.of(answer.paths)
    picture.focus = {key_of(path.nodes[end]) for path in answer.paths for end in (0, -1)}
    return picture


def of_citing(answer: CitingResults) -> Picture:
    picture = Picture.of(item.evidence for item in answer.items[:MOST])
    for item in answer.items[:MOST]:
        picture.captions[f"result:{item.id}"] = wording.config(item.config) or item.benchmark.name
    picture.add(paper_node(answer.paper), focus=True)
    if answer.total > MOST:
        picture.cut = f"It shows {min(MOST, len(answer.items))} of {answer.total:,} results."
    return picture


def of_origins(answer: Origins) -> Picture:
    """Results are left out: an arrow stands for all that lead from the board to the paper."""
    picture = Picture()
    board = PathNode(kind="benchmark", id=answer.benchmark.id, name=answer.benchmark.name)
    picture.add(board, focus=True)
    for item in answer.papers[:MOST]:
        reason = item.reasons[0] if item.inferred else None
        edge = PathEdge(type="FED_BY", sources=item.sources, inferred=item.inferred, reason=reason)
        picture.join(board, paper_node(item.paper), edge)
        picture.captions[item.paper.id] = f"best rank {wording.rank(item.best_rank)}"
    if answer.total_papers > MOST:
        picture.cut = f"It shows the best {MOST} of {answer.total_papers:,} papers."
    return picture


def of_lineage(answer: Lineage) -> Picture:
    """The records, outlined, with the short paths between them and the main path."""
    paths = [
        record.evidence for record in answer.records if record.evidence and record.evidence.hops < 3
    ]
    picture = Picture.of(path for path in (answer.main_path_evidence, *paths) if path)
    for record in answer.records:
        if record.paper:
            key = picture.add(paper_node(record.paper), focus=True)
            picture.captions[key] = f"record: {record.raw}, {record.date[:7]}"
    picture.cut = "It shows the main path. The outlined papers set a record."
    return picture
