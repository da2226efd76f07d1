"""Every limit in one place. `docs/limits.md` states them for users."""

from citewalk.graph.errors import InvalidInputError

ID_LENGTH = 500
NAME_LENGTH = 500
TITLE_LENGTH = 2_000
URL_LENGTH = 2_000
PROSE_LENGTH = 100_000

LINE_LENGTH = 16 * 2**20
DOCUMENT_SIZE = 128 * 2**20
PAGE_SIZE = 4 * 2**20
TABLE_CELLS = 5_000_000
TABLE_COLUMNS = 5_000
MARKDOWN_COLUMNS = 1_000
SCORE_COLUMNS = 1_000
TABLES = 200
MISSING_CELLS = 10_000
# A workbook or Parquet file may unpack to a fixed allowance, or in proportion to its size.
PACKED_CELLS, WORKBOOK_CELLS_PER_BYTE, PARQUET_CELLS_PER_BYTE = 5_000, 1, 5
PACKED_SIZE, PACKING_RATIO = 16 * 2**20, 200
ENTRY_SIZE = 2**20
DOWNLOAD_SIZE = 20 * 2**30
PAPER_SIZE = 100 * 2**20
PAPER_TEXT = 8 * 2**20
PAPER_REFERENCES = 5_000
PLACES = 30
LATEX_MARKUP = 1_000_000
LATEX_INPUTS = 2_000
LATEX_CELLS = 100_000
LATEX_COLUMNS = 500
ARCHIVE_SIZE = 2 * 2**30
ARCHIVE_RATIO = 100
ARCHIVE_AT_ANY_RATIO = 32 * 2**20
TAR_HEADER = 64 * 2**10
ARCHIVE_FILES = 200_000
READING_LIST = 100
UPLOADED_FILES = 500
PDF_PAGES = 500
READING_SECONDS = 20.0
READING_MEMORY = 2 * 2**30
NESTING = 100
YAML_VALUES = 1_000_000
REDIRECTS = 10
REQUESTS = 1_000_000
PROBLEMS_KEPT = 200

QUERY_LENGTH = 2_000
DEPTH = 20
PATH_DEPTH = 1_000
PATHS = 100
SEEDS = 50
NAMESAKES = 2_000
BYLINES = 20_000
MAP_SIZE = 500
SUGGESTIONS = 200
SERIES = 5_000
ITEMS = 100_000
QUESTION_SECONDS = 60.0
EXPORT_SECONDS = 3_600.0
CACHE_SIZE = 1_280 * 2**20
LOOK_UPS = 200
A_WORKER = 16
WRITER_WAIT_SECONDS = 60.0

# These trade memory or start-up time for speed, and change no answer.
BATCH_SIZE = 20_000  # Rows. The stages of a write that hold only numbers take multiples of it.
PASSAGE_SIZE = 4 * 2**20  # The characters of a table that are parsed at a time.
LARGE_FILE = 512 * 2**10  # A table of this many bytes or more is read with polars.
MANY_TITLES = 4_000  # Fewer titles do not repay the import of polars.
MANY_TASKS = 8  # Fewer tasks do not repay the start of worker processes.
CORES = 8
RANKS_FILE_PAPERS = 20_000  # A store of this many papers or more keeps its PageRank in a file.


def check_range(name: str, value: int, lowest: int, highest: int) -> None:
    if not lowest <= value <= highest:
        raise InvalidInputError(f"{name} must be from {lowest:,} to {highest:,}, not {value:,}.")
