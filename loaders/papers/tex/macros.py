"""A document's own commands: reading their definitions, and their uses."""

import re
from dataclasses import dataclass
from functools import cached_property

from citewalk.loaders.papers.citations import CITE
from citewalk.loaders.papers.tex.scanner import Scanner

DEFINERS = (
    *("def", "gdef", "edef", "xdef", "newcommand", "renewcommand", "providecommand"),
    *("DeclareRobustCommand", "newrobustcmd", "NewDocumentCommand", "DeclareDocumentCommand"),
)
_NAME = re.compile(r"\*?\s*+{?\s*+\\([A-Za-z]+)(?![A-Za-z@])\s*+}?")
_PARAMETERS = re.compile(r"((?:#\d)*+)([^{}\\\n]*+)\s*+(?={)")
_SIGNATURE = re.compile(r"\s*+(?:O{([^{}]*+)}|(o))?((?:\s*+\+?m)*+)\s*+")
_PARAMETER = re.compile(r"#([1-9])")
# The parsers look for these commands, so a document's redefinitions of them are ignored.
_OURS = re.compile(
    r"(?:short|new|paren|text|auto|foot|no)?[cC]ite(?:[pts]|al[pt]|author|year\w*|num|name|[AN]P?)?"
    r"|title|author|abstract|and|And|AND|caption|(?:sub)*section|paragraph|label|\w*ref"
    r"|multi(?:column|row)|\w+rule|[ch]line|begin|end|bib\w+|newblock|url|thanks|footnote|textbf|emph"
)
_PROGRAM = re.compile(r"\\(?:csname|g?def|let|expandafter|\w*newcommand)|\\\w*@")
_CONDITION = re.compile(r"\\if(?:(?:toggle|bool|thenelse\s*{\s*\\boolean)\s*{)?(\w*)")


@dataclass(frozen=True)
class Macro:
    body: str
    arguments: int = 0
    default: str | None = None
    """The default of the first argument, if that is optional."""
    conditions: frozenset[str] = frozenset()
    r"""The switches that the body tests, such as "draft" for `\ifdraft`."""
    is_program: bool = False
    """Whether the body uses TeX programming that this interpreter cannot expand."""

    def used(self, scanner: Scanner) -> str:
        """Read the arguments from the scanner, and return the body with them filled in."""
        values = []
        if self.default is not None:
            values.append(self.default if (given := scanner.option()) is None else given)
        values += [scanner.argument() for _ in range(len(values), self.arguments)]
        if not values:
            return self.body
        parts = _PARAMETER.split(self.body)
        parts[1::2] = ["".join(values[int(n) - 1 : int(n)]) for n in parts[1::2]]
        scanner.charge(sum(map(len, parts[1::2])) // 2, len(parts))  # Before it is built.
        return "".join(parts)

    @cached_property
    def citations(self) -> "Macro | None":
        """A stand-in for a macro that cannot be expanded, with only its citations and arguments."""
        if not (cites := " ".join(use[0] for use in CITE.finditer(self.body))):
            return None
        others = [name for n in range(1, self.arguments + 1) if (name := f"#{n}") not in cites]
        return Macro(" ".join([*others, cites]), self.arguments, self.default)


def is_ours(name: str) -> bool:
    return bool(_OURS.fullmatch(name))


def definition(scanner: Scanner, definer: str) -> tuple[str, Macro] | None:
    if not (name := scanner.take(_NAME)):
        return None
    default, is_plain = None, True
    if definer.endswith("def"):
        if not (parameters := scanner.take(_PARAMETERS)):
            return None
        arguments, is_plain = len(parameters[1]) // 2, not parameters[2].strip()
    elif definer.endswith("DocumentCommand"):
        signature = _SIGNATURE.fullmatch(scanner.argument())
        arguments, is_plain = 0, signature is not None
        if signature:
            default = "" if signature[2] else signature[1]
            arguments = signature[3].count("m") + (default is not None)
    else:
        number = (scanner.option() or "").strip()
        arguments = int(number) if re.fullmatch("[1-9]", number) else 0
        default = scanner.option() if arguments else None
    # An argument must not run into the name of a command that stands before it.
    body = re.sub(r"(\\[A-Za-z]++)(?=#)", r"\1 ", scanner.argument())
    conditions = frozenset(_CONDITION.findall(body))
    is_program = not is_plain or bool(_PROGRAM.search(body))
    return name[1], Macro(body, min(arguments, 9), default, conditions, is_program)
