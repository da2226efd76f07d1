"""`get`: the Papers with Code archive in one command."""

from contextlib import suppress

from citewalk.api.changes import Changed
from citewalk.api.present.wording import in_words
from citewalk.api.writing.loading import load_found
from citewalk.api.writing.outcome import counts_of
from citewalk.graph.answers.answer import Action, Advice
from citewalk.graph.errors import InvalidInputError, NoStoreError
from citewalk.graph.model.nodes import LoadedSource
from citewalk.graph.questions.search import meaning
from citewalk.graph.stores.sqlite.store import SqliteStore
from citewalk.loaders.discovery import Found
from citewalk.loaders.input.decoding import RefusalError
from citewalk.loaders.paperswithcode import archive

_NEXT = Advice.of(
    "references-missing", "The archive has no citations.", Action.of("fetch", all=True)
)
_OF_NO_USE = {"kept-apart", "titles-disagree"}
"""These advice codes ask users to correct their own files, which does not apply to the archive."""


def get(store: SqliteStore, papers: bool) -> Changed:
    wanted = [*archive.CORE, *[archive.PAPERS] * papers]
    if missing := [file for file in wanted if not _is_loaded(store, file.source)]:
        changed = _load(store, missing)
    else:
        counts = counts_of(store)
        changed = Changed.between(counts, counts, "The archive is loaded already.")
    changed.advise([_NEXT])
    return changed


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
    found = Found()
    for file in files:
        found.add_as(archive.download(file, store.progress), file.format)
    try:
        changed = load_found(store, found)
    except RefusalError as error:
        damaged = f"{error} `hf cache rm dataset/{archive.REPOSITORY}` has it downloaded anew."
        raise InvalidInputError(damaged) from error
    useful = [advice for advice in changed.advice if advice.code not in _OF_NO_USE]
    return changed.model_copy(update={"advice": useful})


def _is_loaded(store: SqliteStore, source: str) -> bool:
    with suppress(NoStoreError), store.read() as graph:
        return bool(graph.named(LoadedSource, f"source:{source}"))
    return False
