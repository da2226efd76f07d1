"""What must hold for any input to the parsers, and the inputs that fuzzing starts from."""

import math
from contextlib import suppress

from citewalk import InvalidInputError
from citewalk.api.demo import EXAMPLES
from citewalk.graph.model import ids, measures, scores
from citewalk.graph.model.text import clean
from citewalk.loaders.discovery import Found
from citewalk.loaders.input.options import Options

_WORDS = {
    "ids": "1902.00098v2 arXiv:hep-th/9711200 https://doi.org/10.18653/v1/P18-1205 W123 mag:12 "
    "openreview.net/forum?id=a_B pmid:1 url:a.org/b doi:10.1000/A;b lab:x 10.48550/arXiv.0704.0001",
    "scores": "91.5% 0.65±0.01 ~257M 1,514.2 -1e-3 82,5(x) 39.4/41.8 20ms **1'000**",
}


def check_ids(text, _):
    with suppress(ids.BadIdError):
        normal = ids.normalise(text)
        try:
            assert ids.normalise(normal) == normal == clean(normal), normal
            assert ids.normalise(f" {text} ") == normal or len(text) > 1_990, normal
        except ids.BadIdError as error:
            raise AssertionError(f"{normal} is refused: {error}") from None
        ids.url_of(normal), ids.arxiv_month([normal])


def check_scores(text, _):
    for comma in (False, True):
        value = scores.read_number(text, "Params (M)", decimal_comma=comma)
        assert value is None or math.isfinite(value)
        assert value == scores.read_number(f"{text} ", "Params (M)", decimal_comma=comma) or (
            len(text) > 190
        )
    (
        scores.decimal_mark(text),
        scores.unit_of(text),
        measures.leaning(text),
        measures.is_setting(text),
    )
    assert value is None or scores.rounding_of(text, value) >= 0


def check_file(text, folder):
    """Either the file is refused with a message, or every record in it is counted."""
    path, found = folder / "input", Found()
    path.write_text(text)
    with suppress(InvalidInputError):
        found.add_path(path, Options())
        [source] = [item.source() for item in found.inputs.values()]
        list(source.records)
        tally = source.account.tally
        assert tally.loaded + tally.repeats + tally.skipped == tally.records


def _examples(pattern):
    return [file.read_text() for file in sorted(EXAMPLES.glob(pattern))]


TARGETS = {
    "ids": (check_ids, _WORDS["ids"].split()),
    "scores": (check_scores, _WORDS["scores"].split()),
    "pages": (check_file, _examples("*.md")),
    "tables": (check_file, _examples("*.csv")),
}
