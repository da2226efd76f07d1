"""An id that changed when normalised again would give its paper an untitled twin."""

import json

import pytest
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st

from citewalk.graph.model import ids
from citewalk.loaders.fields import id_from_title
from tests.support import table

PREFIXES = ["", "10.1000/", "doi.org/10.1000/", "pwc:", "https://a.org/", "url:", "lab:", "id:"]
TITLES = ["항구의 배를 세는 방법", "港のボートがいくつ", "துறைமுகப் படகுகளோ", "Λιμάνι ΣΟΦΙΑΣ", "¿…?"]


@settings(max_examples=300)
@given(st.sampled_from(PREFIXES), st.text())
@example("10.1000/", "J\u030c")
@example("", "/ draft.pdf")
@example("", "/ /")
@example("", "/ /draft.pdf")
@example("https://a.org/", "#top/")
@example("doi.org/10.1000/", "%C2%B2")
def test_normalising_twice_changes_nothing(prefix, text):
    try:
        paper = ids.normalise(prefix + text)
    except ids.BadIdError:
        reject()
    assert ids.normalise(paper) == paper


@settings(max_examples=300)
@given(st.text() | st.text(st.characters(min_codepoint=0xAC00, max_codepoint=0xD7A3)))
def test_an_id_made_from_a_title_is_in_normal_form(title):
    try:
        paper = id_from_title(title)
    except ValueError:
        reject()
    assert ids.normalise(paper) == paper


@pytest.mark.parametrize(
    "written",
    [
        lambda title: f"@book{{a, title={{{title}}}, year=2020}}\n",
        lambda title: json.dumps([{"id": "a", "type": "book", "title": title}]),
        lambda title: f"TY  - BOOK\nTI  - {title}\nER  - \n",
        lambda title: table("title,year", [(title, 2020)]),
    ],
)
def test_a_reference_in_any_script_is_one_paper(graph, save, written):
    for number, title in enumerate(TITLES, 1):
        loaded = graph.load(save(f"{number}.txt", written(title)), cited_by=f"lab:{number}")
        [cited] = graph.references(f"lab:{number}").items
        assert (cited.title, loaded.stats.papers) == (title, 2 * number)
        assert graph.paper(cited.id).title == title
