"""The picture of each kind of answer."""

from citewalk.api.present import wording
from citewalk.api.present.diagram.picture import Picture, key_of, paper_node
from citewalk.graph.answers.evidence import PathEdge, PathNode
from citewalk.graph.questions.boards.lineage import Lineage
from citewalk.graph.questions.boards.origins import Origins
from citewalk.graph.questions.impact import Impact
from citewalk.graph.questions.maps.field import Map
from citewalk.graph.questions.papers.citing import CitingResults
from citewalk.graph.questions.papers.paths import Paths

MOST = 12


def of_paths(answer: Paths) -> Picture:
    picture = Picture.of(answer.paths)
    picture.focus = {key_of(path.nodes[end]) for path in answer.paths for end in (0, -1)}
    if (answer.as_short or 0) > len(answer.paths):
        picture.cut = f"It shows {len(answer.paths)} of them."
    return picture


def of_citing(answer: CitingResults) -> Picture:
    picture = Picture.of(item.evidence for item in answer.items[:MOST])
    for item in answer.items[:MOST]:
        picture.captions[f"result:{item.id}"] = wording.config(item.config) or item.benchmark.name
    picture.add(paper_node(answer.paper), focus=True)
    picture.note_cut(len(answer.items[:MOST]), answer.total, "result")
    return picture


def of_impact(answer: Impact) -> Picture:
    picture = Picture.of(result.evidence for result in answer.best_results)
    picture.note_cut(len(answer.best_results), answer.results, "result")
    return picture


def of_origins(answer: Origins) -> Picture:
    """Results are not drawn: one arrow stands for all that link the board to a paper."""
    picture = Picture()
    board = PathNode(kind="benchmark", id=answer.benchmark.id, name=answer.benchmark.name)
    picture.add(board, focus=True)
    for item in answer.items[:MOST]:
        reason = item.reasons[0] if item.inferred else None
        edge = PathEdge(type="FED_BY", sources=item.sources, inferred=item.inferred, reason=reason)
        picture.join(board, paper_node(item.paper), edge)
        picture.captions[item.paper.id] = f"best rank {wording.rank(item.best_rank)}"
    picture.note_cut(len(answer.items[:MOST]), answer.total, "paper")
    return picture


def of_lineage(answer: Lineage) -> Picture:
    """The main path and the record holders, with the short paths between them."""
    paths = [r.evidence for r in answer.records if r.evidence and r.evidence.hops < 3]
    picture = Picture.of(path for path in (answer.main_path_evidence, *paths) if path)
    for record in answer.records:
        if record.paper:
            key = picture.add(paper_node(record.paper), focus=True)
            picture.captions[key] = f"record: {wording.as_written(record.raw)}, {record.date[:7]}"
    picture.cut = (
        "It shows the main path, the papers that set a record, and the paths of up to two "
        "citations between them."
    )
    return picture


def of_map(answer: Map) -> Picture:
    picture, papers = Picture(), {paper.id: paper_node(paper) for paper in answer.papers}
    for paper in answer.papers:
        picture.add(papers[paper.id], focus=paper.id == answer.centre)
    known = {(citing, cited): purposes for citing, cited, purposes in answer.purposes}
    for pair in answer.citations:
        edge = PathEdge(type="CITES", sources=[], purposes=known.get(pair, []))
        picture.join(papers[pair[0]], papers[pair[1]], edge)
    return picture
