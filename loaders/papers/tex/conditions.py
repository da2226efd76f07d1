r"""Conditionals: `\iffalse`, `\if0`, the switches of `\newif`, and those of etoolbox and ifthen.

Where the outcome is not known, as for a switch of the document's class, both branches are read.
"""

import operator
import re
from collections.abc import Callable, Mapping

from citewalk.loaders.papers.tex.macros import Macro
from citewalk.loaders.papers.tex.scanner import Scanner

# These take their branches as arguments, or are no conditionals at all, and so have no \fi.
_WITHOUT_FI = re.compile(
    r"if(?:f|thenelse|toggle|blank|(?:bool|str|undef)\w*|def(?!ined)\w*|cs(?!name)\w*|(?:num|dim)\w+)"
)
_TOKEN = r"\s*+(\\[A-Za-z@]++|[^\s{}\\])"
_ONE_TOKEN, _TWO_TOKENS = re.compile(_TOKEN), re.compile(_TOKEN * 2)
_NUMBER = r"\s*+(-?\d{1,10}+|\\[A-Za-z]++)"
_COMPARISON = re.compile(rf"{_NUMBER}\s*+([<=>]){_NUMBER}")
_OPERATORS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_IF_THEN = re.compile(r"\s*+(\\(?:not|NOT)\s*+)?\\(?:boolean{(\w+)}|equal{([^{}]*)}{([^{}]*)})\s*+")
_GROUP_FOLLOWS = re.compile(r"\s*+{")
_UNDEFINED = {"\\undefined", "\\@undefined"}
_MARKS = {"else", "fi", "newif"}


class Conditions:
    def __init__(self, scanner: Scanner, macros: Mapping[str, Macro]) -> None:
        self._scanner, self._macros = scanner, macros
        self.switches: dict[str, bool | None] = {"true": True, "false": False}
        r"""The state of each switch, by its name without the `\if`. None means unknown."""
        self.open: list[bool] = []
        """For each conditional that is being read, whether its outcome is known."""
        self.in_body = False

    def set(self, switch: str, value: bool | None) -> None:
        """A switch that was once unknown stays so, since unread code may change it at any time."""
        if self.switches.get(switch) is not None:
            self.switches[switch] = value if all(self.open) else None

    def needs_fi(self, name: str) -> bool:
        if name[2:] in self.switches:
            return True
        is_macro = name in self._macros or _WITHOUT_FI.fullmatch(name)
        return not is_macro and not self._scanner.sees(_GROUP_FOLLOWS)

    def enter(self, name: str, *, is_negated: bool = False) -> None:
        if (outcome := self._outcome(name)) is None:
            self.open.append(False)
        elif outcome != is_negated or self._skip(name) == "else":
            self.open.append(True)

    def at_else(self) -> None:
        if self.open and self.open[-1] and self._skip("else") == "fi":
            self.open.pop()

    def at_fi(self) -> None:
        del self.open[-1:]

    def choose(self, outcome: bool | None) -> None:
        """Continue with the first or second of the next two arguments, or with both if unsure."""
        yes, no = self._scanner.argument(), self._scanner.argument()
        if outcome is None:
            self.open.append(False)
            self._scanner.insert(f"{{{yes}}} {{{no}}}\\fi ")
        else:
            self._scanner.insert(yes if outcome else no)

    def ifthenelse(self, test: str) -> bool | None:
        if not (found := _IF_THEN.fullmatch(test)):
            return None
        if found[2]:
            outcome = self.switches.get(found[2])
        else:
            outcome = self._compared(found[3], found[4], operator.eq)
        return None if outcome is None else outcome != bool(found[1])

    def _outcome(self, name: str) -> bool | None:
        take = self._scanner.take
        if name == "if" and (tokens := take(_TWO_TOKENS)):
            first = self._value(tokens[1])
            if first and first.isdigit() and self._value(tokens[2]) is None:
                return False  # As in \if0 \section{Old}.
            return self._compared(tokens[1], tokens[2], lambda a, b: (a + b)[:1] == (a + b)[1:2])
        if name == "ifnum" and (test := take(_COMPARISON)):
            left, right = (self._value(test[n]) or "" for n in (1, 3))
            if re.fullmatch(r"-?\d{1,10} -?\d{1,10}", f"{left} {right}"):
                return bool(_OPERATORS[test[2]](int(left), int(right)))
        if name == "ifdefined" and (token := take(_ONE_TOKEN)):
            return self._is_defined(token[1])
        if name == "ifx" and (tokens := take(_TWO_TOKENS)):
            if len(others := {tokens[1], tokens[2]} - _UNDEFINED) == 1 and tokens[1] != tokens[2]:
                return None if (known := self._is_defined(*others)) is None else not known
            if (tokens[1][0] == "\\") == (tokens[2][0] == "\\"):
                return self._compared(tokens[1], tokens[2], operator.eq)
        return self.switches.get(name[2:])

    def _is_defined(self, token: str) -> bool | None:
        """In the preamble an unknown macro may be a package's. In the body it is undefined."""
        return token[1:] in self._macros or (False if self.in_body else None)

    def _compared(self, left: str, right: str, test: Callable[[str, str], bool]) -> bool | None:
        one, other = self._value(left), self._value(right)
        return None if one is None or other is None else test(one, other)

    def _value(self, latex: str) -> str | None:
        """The plain text of a token or of the macro that it names, or None if it is not plain."""
        if latex.startswith("\\") and (macro := self._macros.get(latex[1:])):
            latex = macro.body
        return None if "\\" in latex or "#" in latex else latex

    def _skip(self, opening: str) -> str:
        """Skip a branch, and return the command that ends it: "else" or "fi"."""
        scanner, depth = self._scanner, 0
        file, files = scanner.files[-1], len(scanner.files)
        while len(scanner.files) == files:
            _, name = scanner.until(_MARKS)
            if name == "newif":
                scanner.take(_ONE_TOKEN)
            elif name in ("else", "fi") and not depth:
                return name
            elif name and name != "else":
                depth += -1 if name == "fi" else self.needs_fi(name)
        raise scanner.refusal(f"a \\{opening} in {file.path.name} is never closed by \\fi")
