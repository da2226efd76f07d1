"""The news, as a page and as an Atom feed."""

from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import Response

from citewalk.api.present import news as words
from citewalk.api.present import wording
from citewalk.api.stores import Snapshot
from citewalk.api.web.forms import Form
from citewalk.api.web.links import page_of
from citewalk.api.web.pages.routing import at
from citewalk.api.web.rendering import HEADERS, page
from citewalk.graph.questions.news.news import NewsItem

_IN_THE_FEED = 200
_NEVER = "1970-01-01T00:00:00Z"


@at("/news")
def news(graph: Snapshot, form: Form) -> Response:
    found = graph.news(offset=form.offset())
    return page(form, "news.html", found=found, words=words, address_of=_address)


@at("/news.atom")
def feed(graph: Snapshot, form: Form) -> Response:
    """The store keeps no times of loads, so an entry is dated by the mark that it came after."""
    found, site = graph.news(limit=_IN_THE_FEED), str(form.request.base_url).rstrip("/")
    rest = f" These are the {_IN_THE_FEED} most important." * (found.total > _IN_THE_FEED)
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    about = {"subtitle": words.finding(found) + rest, "updated": found.since or _NEVER}
    _add(root, id=f"{site}/news", title="citewalk news", **about)
    _add(SubElement(root, "author"), name="citewalk")
    SubElement(root, "link", rel="self", href=f"{site}/news.atom")
    SubElement(root, "link", href=f"{site}/news")
    for item in found.items:
        said = words.evidence(item), words.dated(item), f"Watched: {words.subjects(item)}"
        summary = " · ".join(filter(None, (*said, f"Source: {wording.sources(item.sources)}")))
        entry = SubElement(root, "entry")
        _add(entry, id=f"urn:citewalk:{item.id}", updated=item.since)
        _add(entry, title=words.headline(item), summary=summary)
        SubElement(entry, "link", href=site + _address(item))
        SubElement(entry, "category", term=item.kind)
    body = tostring(root, "utf-8", xml_declaration=True)
    return Response(body, media_type="application/atom+xml", headers=HEADERS)


def _add(parent: Element, **texts: str) -> None:
    for name, text in texts.items():
        SubElement(parent, name).text = text


def _address(item: NewsItem) -> str:
    if item.result:
        return page_of("result", item.result.id)
    return page_of("paper", (item.paper or item.subject).id)
