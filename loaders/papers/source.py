"""The files that one paper is made of, and their text."""

from contextlib import suppress
from pathlib import Path

from citewalk.graph import limits
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.latex import without_comments

UNREADABLE = "\N{REPLACEMENT CHARACTER}"


class Folder:
    """The files of one paper. Paths and links that lead out of the folder are not followed."""

    def __init__(self, file: InputFile, root: Path | None) -> None:
        self.file = file
        self.missing_inputs: dict[str, None] = {}
        self._root = root and root.resolve()
        self._reads = 0
        self._undecoded: list[Path] = []

    def find(self, *names: str) -> Path | None:
        for name in names if self._root else ():
            try:
                path = Path(self._root or "", name.strip().replace('"', ""))
                if path.is_file() and (path := path.resolve()).is_relative_to(self._root or ""):
                    return path
            except (OSError, ValueError, RuntimeError):
                continue
        return None

    def all_with(self, ending: str) -> list[Path]:
        names = sorted(path.name for path in self._root.glob(f"*{ending}")) if self._root else []
        return [path for name in names if name[0] != "." and (path := self.find(name))]

    def report_missing(self) -> None:
        for name in self.missing_inputs:
            self.file.skip(name, "it is input, but is not in the paper's folder")

    def text(self, path: Path) -> str:
        """Refuses a file that is in another encoding, unless only its comments are."""
        text = self.unchecked_text(path)
        if path in self._undecoded:
            self.checked(without_comments(text))
        return text

    def unchecked_text(self, path: Path, largest: int = limits.PAPER_TEXT) -> str:
        """Read a file, with `UNREADABLE` for each undecodable byte. `checked` looks for those.

        --encoding is one option for many files, and a Latin-1 paper often has a library in UTF-8.
        So it applies only to the files that are not UTF-8.
        """
        self._reads += 1
        if self._reads > limits.LATEX_INPUTS:
            raise self.file.refusal(f"it inputs more than {limits.LATEX_INPUTS:,} files")
        with InputFile(path, self.file.name, self.file.options).binary() as content:
            data = content.read(largest + 1)
        if len(data) > largest:
            raise self.file.refusal(f"{path.name} may hold at most {largest >> 20} MB")
        codec = self.file.options.codec
        for name in (codec,) if data.isascii() else ("utf-8-sig", codec):
            with suppress(UnicodeError):
                return _with_newlines(data.decode(name))
        if UNREADABLE in without_comments(text := _with_newlines(data.decode(codec, "replace"))):
            self._undecoded.append(path)
        return text

    def checked(self, used: str) -> str:
        """Refuse the paper if the text that is used has a character that could not be decoded."""
        if self._undecoded and UNREADABLE in used:
            names = [path.name for path in self._undecoded if path != self.file.path]
            cause = self.file.wrong_encoding()
            raise self.file.refusal(f"{', '.join(names)}: {cause}" if names else cause)
        return used


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
