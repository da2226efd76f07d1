"""What a rule can read. A tag is one of these prefixes and a subject, such as `board:squad`.

Entries are filed under tags, the store notes which tags each rule read, and a write names the tags
that it changed. All three must agree, so they take their prefixes from here.
"""

from enum import StrEnum


class Tag(StrEnum):
    BOARD = "board:"  # The entries about a board, by its slug.
    METHOD = "method:"  # The entries about a method, by its `method_key`.
    DATASET = "dataset:"  # The entries about a dataset, by its `dataset_key`.
    VARIANT = "variant:"  # The datasets that have a name or variant, by its `dataset_key`.
    CATALOGUE = "catalogue:"  # The catalogue's methods: see `catalogue_tag`.
    ORIGIN = "origin:"  # The entries that give a paper id as a method's origin.
    DECISION = "decision:"  # One of the user's decisions, by its digest.
    WATCH = "watch:"  # A watch, by the digest of its subject.
    PAPER = "paper:"  # Which paper has an id, and that paper's title and year.
    IDS = "ids:"  # The ids of a paper, and the decisions about them.
    REPORTS = "reports:"  # The results that a paper reports.
    TABLES = "tables:"  # The tables that a paper has, or that cite it. They are filed by id.
    SHORT_NAME = "short:"  # The papers that have a short name.


def catalogue_tag(squashed: str) -> str:
    """Names that start alike share a tag, since rules look up many names that do not exist."""
    return Tag.CATALOGUE + squashed[:3]
