"""`get`: the Papers with Code archive and its papers' references, in one command."""

from contextlib import suppress

from citewalk.api.changes import Changed
from citewalk.api.present.wording import in_words
from citewalk.api.settings import Settings
from citewalk.api.writing.fetching.fetch import Request, fetch
from citewalk.api.writing.loading import load_found
from citewalk.api.writing.outcome import counts_of
from citewalk.graph import limits
from citewalk.graph.answers.answer import Action, Advice
from citewalk.graph.errors import (
    AmbiguousError,
    InvalidInputError,
    NoStoreError,
    NotFoundError,
    UnavailableError,
)
from citewalk.graph.files import checksum_of
from citewalk.graph.model.nodes import LoadedSource
from citewalk.graph.model.text import clean
from citewalk.graph.questions.inventory import Stats
from citewalk.graph.questions.search import meaning
from citewalk.graph.stores.reader import Counts
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.discovery import Found
from citewalk.loaders.input.decoding import RefusalError
from citewalk.loaders.paperswithcode import archive

NEXT = Advice.of("archive-alone", "The archive has no citations.", Action.of("get"))
_OF_NO_USE = {"kept-apart", "titles-disagree", "more-notes"}
"""These advice codes ask users to correct their own files, which does not apply to the archive."""


def get_archive(store: SqliteStore, papers: bool) -> Changed:
    wanted = [*archive.CORE, *[archive.PAPERS] * papers]
    if missing := [file for file in wanted if not _is_loaded(store, file.source)]:
        return _load(store, missing)
    counts = counts_of(store)
    return Changed.between(counts, counts, "The archive is loaded already.")


def get_references(
    store: SqliteStore, settings: Settings, task: str | None, loaded: Changed
) -> Changed:
    """The answer also has the counts and advice of `loaded`, the archive's load."""
    request = Request((), None, None, 1, limits.REQUESTS, refresh=False, all=True, task=task)
    try:
        fetched = fetch(store, settings, request)
    except (UnavailableError, NotFoundError, AmbiguousError) as error:
        message = f"The archive is loaded, but not all its references. {error}"
        raise type(error)(message, error.candidates) from None
    added = {
        name: sum(getattr(c.added, name) for c in (loaded, fetched)) for name in Counts._fields
    }
    field = f"the papers with a result in “{clean(task)}”" if task else "all papers with a result"
    both = {
        "added": Stats(**added),
        "stats": fetched.stats,
        "outcome": f"The services were asked for the references of {field}.",
        "advice": [*loaded.advice, *_useful(fetched)],
    }
    return loaded.model_copy(update=both)


def get_model(store: SqliteStore) -> Changed:
    meaning.download()
    counts = counts_of(store)
    return Changed.between(counts, counts, f"Searches now use {meaning.USUAL}.")


def _load(store: SqliteStore, files: list[archive.ArchiveFile]) -> Changed:
    store.progress.say(
        f"Getting the {in_words([file.holds for file in files])} of Papers with Code, as of "
        f"{archive.FROZEN}: about {sum(file.megabytes for file in files)} MB from the Hugging Face "
        f"data set {archive.REPOSITORY}, under the licence {archive.LICENCE}. If you pass the data "
        "on, credit Papers with Code and keep that licence."
    )
    found, differing = Found(), []
    for file in files:
        found.add_as(downloaded := archive.download(file, store.progress), file.format)
        differing += [file.holds] * (checksum_of(downloaded.path) != file.sha256)
    try:
        changed = load_found(store, found)
    except RefusalError as error:
        damaged = f"{error} `hf cache rm dataset/{archive.REPOSITORY}` has it downloaded anew."
        raise InvalidInputError(damaged) from error
    changed.advice = _useful(changed)
    if differing:
        finding = (
            f"The {in_words(differing)} differ from the known copy of {archive.FROZEN}, "
            "so the archive may have been changed since."
        )
        changed.advise([Advice.of("archive-differs", finding)])
    return changed


def _useful(changed: Changed) -> list[Advice]:
    return [advice for advice in changed.advice if advice.code not in _OF_NO_USE]


def _is_loaded(store: SqliteStore, source: str) -> bool:
    with suppress(NoStoreError), store.read() as graph:
        return bool(graph.named(LoadedSource, f"source:{source}"))
    return False
