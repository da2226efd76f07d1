"""Terminal views of a paper, its citers and references, possible duplicates and BibTeX."""

from collections.abc import Iterator
from shlex import join

from rich.text import Text

from citewalk.api.present import terminal, wording
from citewalk.api.present.exports import bibtex
from citewalk.api.present.terminal import GUESS, Detail, View, facts, heading, more, table
from citewalk.graph.model import ids
from citewalk.graph.model.papers import IdLink
from citewalk.graph.model.text import count
from citewalk.graph.questions.matches import Matches
from citewalk.graph.questions.papers.bibliography import Bibliography
from citewalk.graph.questions.papers.show import Neighbours, PaperAnswer
from citewalk.graph.resolve.citation_details import worded


def paper(answer: PaperAnswer) -> View:
    def share(loaded: int, declared: int | None) -> str:
        return f"{loaded:,} loaded" + (f" of {declared:,}" if declared is not None else "")

    introduced = [
        f"{item.name} ({item.kind}{', inferred' if item.inferred else ''})"
        for item in wording.main_ones(answer.introduces)
    ]
    named = [name for name in answer.ids if ids.scheme_of(name) != "title"]
    counted = f" (counted {answer.as_of})" if answer.as_of else ""
    yield heading(answer.title or f"{answer.id} (no title is known)")
    yield facts(
        [
            ("Authors", wording.listing(answer.authors, 12)),
            ("Date", wording.dates(answer)),
            ("Venue", answer.venue),
            ("Ids", Text("\n".join(named or [answer.id]), "cyan")),
            ("Link", ids.url_of(answer.id)),
            ("Code", wording.listing(answer.repositories, 5, "\n")),
            ("Citers", share(answer.citers, answer.declared_citers) + counted),
            (
                "References",
                f"{share(answer.references, answer.declared_references)} ({answer.reference_list})",
            ),
            ("Introduces", wording.listing(introduced, 12)),
            ("Reports", count(answer.results, "result") if answer.results else None),
            ("The best", "\n".join(map(wording.standing, answer.reported[:3]))),
            ("Abstract", answer.abstract),
        ]
    )
    titles = (f"{other.title} ({wording.sources(other.sources)})" for other in answer.other_titles)
    identity: list[tuple[str, str | Text]] = [
        ("All ids", Text("\n".join(answer.ids), "cyan")),
        ("Identity", Text("\n").join(map(_id_link, answer.id_links))),
        ("Also titled", "\n".join(titles)),
        ("Sources", "\n".join(answer.sources)),
    ]
    yield Detail(Text(), facts(identity))


def neighbours(answer: Neighbours) -> View:
    only = f", {wording.only(answer.purposes)}" * bool(answer.purposes)
    only += f", since {answer.since}" * bool(answer.since)
    title = heading(f"{count(answer.total, answer.side[:-1])} of ") + terminal.paper(answer.paper)
    yield title + Text(only)
    counts = answer.by_purpose
    if (counts.uses or counts.compares or counts.mentions) and not answer.since:
        yield Text(f"By purpose: {wording.by_purpose(answer.by_purpose)}.")

    def rows(is_whole: bool) -> Iterator[tuple[str | Text, ...]]:
        for item in answer.items:
            why = [*map(worded, item.places)] or [*filter(None, [wording.why(item)])]
            why = why if is_whole else [item.purpose_reason or ""] * bool(answer.purposes)
            yield (
                Text.assemble(
                    item.title or "",
                    (" (against time)" * item.against_time, GUESS),
                    *((f"\n{reason}", "dim") for reason in why),
                ),
                wording.year(item),
                Text(item.id, "cyan"),
                f"{item.citers:,}",
                ", ".join(item.purposes),
                Text(wording.sources(item.sources) * is_whole, "dim"),
            )

    columns = ("Title", ">Year", "Id", ">Citers", "Purpose", "Source")
    yield Detail(table(*columns, rows=rows(True)), brief=table(*columns, rows=rows(False)))
    yield from more(answer)


def matches(answer: Matches) -> View:
    """This is not a table, because a table would wrap the ids that the user needs to paste."""
    for item in answer.items:
        command = "citewalk origin" if item.about == "origin" else "citewalk same"
        rows = count(item.affects, "row")
        yield Text.assemble((f"{item.about} {item.kind}", GUESS), f", about {rows}: {item.reason}")
        yield from (Text(f"  {end.name}") for end in (item.first, item.second))
        yield Text(f"  {command} {join([item.first.id, item.second.id])}\n", "cyan")
    if not answer.total:
        yield Text("Nothing waits for a decision.")
    yield from more(answer)


def _id_link(link: IdLink) -> Text:
    first, second = link.ids
    if link.refused:
        return Text(f"{first} ≠ {second}: {link.reason}, but {link.refused}", GUESS)
    if link.basis == "suggestion":
        return Text(f"{first} may be {second}: {link.reason}", GUESS)
    return Text(f"{first} {'≠' if link.basis == 'different' else '='} {second}: {link.reason}")


def bibliography(answer: Bibliography) -> View:
    yield Text(bibtex.of_bibliography(answer).partition("\n")[2].strip())
