"""A guard against decompression bombs: a table's limits grow with the size of its file."""

from sys import maxsize

from citewalk.graph import limits
from citewalk.loaders.input.file import InputFile


class Allowance:
    def __init__(
        self,
        file: InputFile,
        cells_per_byte: int,
        most_cells: int = maxsize,
        most_size: int = maxsize,
    ) -> None:
        packed = file.path.stat().st_size
        cells = maxsize if file.is_large else limits.PACKED_CELLS + cells_per_byte * packed
        self.cells = min(cells, most_cells)
        self.size = min(limits.PACKED_SIZE + limits.PACKING_RATIO * packed, most_size)
        self._file, self._cells_spent, self._size_spent = file, 0, 0

    def spend(self, cells: int = 0, size: int = 0) -> None:
        """Count cells or bytes before they are built."""
        self._cells_spent += cells
        self._size_spent += size
        self.check(self._cells_spent, self._size_spent)

    def check(self, cells: int = 0, size: int = 0) -> None:
        if cells > self.cells or size > self.size:
            limit = f"{self.cells:,} cells" if cells > self.cells else f"{self.size >> 20:,} MB"
            raise self._file.refusal(
                f"it unpacks to more than {limit}, the limit for a file of its size. "
                "Save its table as CSV"
            )
