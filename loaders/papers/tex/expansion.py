"""Flattening a paper's LaTeX: inputs are inserted, macros expanded, and hidden text removed.

Commands are obeyed in the order in which TeX meets them, since a switch that is set in one file
decides what another defines or inputs.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from citewalk.graph import limits
from citewalk.loaders.latex import without_comments
from citewalk.loaders.papers.citations import CITE
from citewalk.loaders.papers.source import Folder
from citewalk.loaders.papers.tex import macros
from citewalk.loaders.papers.tex.conditions import Conditions
from citewalk.loaders.papers.tex.macros import Macro
from citewalk.loaders.papers.tex.scanner import COMMAND, OpenFile, Scanner

_INPUTS = ("input", "include", "subfile", "subfileinclude", "includestandalone")
_IMPORTS = ("import", "inputfrom", "includefrom")
_LISTINGS = ("lstnewenvironment", "DefineVerbatimEnvironment", "excludecomment", "excludeversion")
_ENVIRONMENTS = ("newenvironment", "renewenvironment", "NewEnviron", "RenewEnviron")
# Files that come with TeX, and pictures that a program wrote. None of them cites.
_NOT_TEXT = re.compile(
    r"(?:glyphtounicode|epsf|psfig|xy|xypic|pictex|amssym|insbox|pdfcolor|supp-pdf)(?:\.tex)?"
    r"|.*\.(?:pgf|(?:pdf|eps|ps)_tex|p(?:df|s)tex_t|def|sty)"
)
_BARE_NAME = re.compile(r"\s*+([^\s{}\\]++)")
_STAR = re.compile(r"\*")
_NAME = re.compile(r"\s*+{([^{}]*+)}")
_SWITCH = re.compile(r"\s*+{?\\if([A-Za-z@]++)}?")
_ALIAS = re.compile(r"\s*+\\([A-Za-z]++)\s*+=?\s*+\\([A-Za-z@]++)")
_CONDITIONAL = re.compile(r"\s*+\\(if[A-Za-z]*+)")
_SETTING = re.compile(r"\\(\w+)(?:true|false)\b")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]++\Z")
_LONGEST_COMMAND = 60


def expanded(folder: Folder, main: Path) -> str:
    reader = _Reader(folder, main)
    text = reader.read(without_comments(folder.unchecked_text(main)))
    if reader.documents:
        raise folder.file.refusal("it is cut short: it has no \\end{document}")
    # A title is typeset at \maketitle, so it may use a macro that is defined below it.
    if not reader.macros.keys().isdisjoint(COMMAND.findall(text)):
        text = reader.read(text)
    for path in reader.scanner.unbalanced:
        folder.file.skip(path.name, "a brace in it is never closed")
    return folder.checked(text)


class _Reader:
    def __init__(self, folder: Folder, main: Path) -> None:
        self._folder, self._main = folder, main
        self.macros: dict[str, Macro] = {"jobname": Macro(main.stem)}
        self.documents = 0
        r"""How many `\begin{document}` are open. A subfile has one of its own."""
        self.scanner = Scanner(folder.file.refusal)
        self._conditions = Conditions(self.scanner, self.macros)
        self._hidden = {"comment", "CCSXML"}
        self._printed: list[str] = []
        self._braces = self._counted = 0
        self._in_package = False
        self._actions = self._known_commands()

    def _known_commands(self) -> dict[str, Callable[[str], object]]:
        actions: dict[tuple[str, ...], Callable[[str], object]] = {
            macros.DEFINERS: self._define,
            ("let",): self._let,
            ("jobname",): self._expand,
            ("newif", "newtoggle", "providetoggle", "newbool", "newboolean"): self._declare,
            ("toggletrue", "togglefalse", "booltrue", "boolfalse"): self._set_named,
            ("settoggle", "setbool", "setboolean"): self._set_named,
            ("iftoggle", "ifbool", "nottoggle", "notbool", "ifthenelse"): self._choose,
            ("unless",): self._unless,
            ("else",): lambda _: self._conditions.at_else(),
            ("fi",): lambda _: self._conditions.at_fi(),
            _INPUTS: self._input,
            (*_IMPORTS, *(f"sub{name}" for name in _IMPORTS)): self._import,
            ("IfFileExists", "InputIfFileExists"): self._if_file,
            ("usepackage",): self._package,
            ("endinput",): self._end_input,
            ("begin", "end"): self._environment,
            (*_LISTINGS, "includecomment", "includeversion"): self._hide,
            _ENVIRONMENTS: self._define_environment,
        }
        return {name: action for names, action in actions.items() for name in names}

    def read(self, latex: str) -> str:
        self._printed, self._braces, self._counted = [], 0, 0
        self.scanner.open_file(OpenFile(self._main), latex)
        self._read_until(files=0)
        return "".join(self._printed)

    def _read_until(self, files: int) -> None:
        scanner = self.scanner
        while len(scanner.files) > files:
            text, name = scanner.until(self._actions)
            self._print(text)
            if name:
                scanner.charge(0, 3)  # Obeying a command takes longer than passing one.
                self._actions.get(name, self._condition)(name)

    def _print(self, text: str) -> None:
        if not text:
            return
        last = self._printed[-1][-_LONGEST_COMMAND:] if self._printed else ""
        if text[0].isalpha() and _ENDS_IN_COMMAND.search(last):
            self._printed.append("{}")
        self._printed.append(text)

    def _is_in_braces(self) -> bool:
        for text in self._printed[self._counted :]:
            bare = text.replace("\\{", "").replace("\\}", "")
            self._braces += bare.count("{") - bare.count("}")
        self._counted = len(self._printed)
        return self._braces > 0

    # Macros

    def _define(self, definer: str) -> None:
        if not (found := macros.definition(self.scanner, definer)):
            return
        name, macro = found
        if macro.is_program or macro.conditions:
            for switch in _SETTING.findall(macro.body):
                self._conditions.set(switch, None)
        if definer in ("edef", "xdef") and f"\\{name}" in macro.body:
            macro = replace(macro, is_program=True)
        if definer != "providecommand" or name not in self.macros:
            self._add(name, macro)

    def _add(self, name: str, macro: Macro) -> None:
        if not macros.is_ours(name):
            self.macros[name] = macro
            self._actions.setdefault(name, self._expand)

    def _let(self, _: str) -> None:
        if not (alias := self.scanner.take(_ALIAS)):
            return
        name, other = alias.groups()
        if name.startswith("if") and other[2:] in self._conditions.switches:
            self._conditions.switches.setdefault(name[2:], False)
            self._set(name[2:], self._conditions.switches[other[2:]])
        elif CITE.fullmatch(f"\\{other}{{key}}") and other not in self.macros:
            self._add(name, Macro(f"\\{other}"))
        else:
            self._add(name, self.macros.get(other) or Macro(f"\\{other}", is_program=True))

    def _expand(self, name: str) -> None:
        macro: Macro | None = self.macros[name]
        # With both branches read, a macro that calls itself in one of them would never end.
        switches = self._conditions.switches
        self.scanner.charge(0, len(self.macros[name].conditions))
        if macro and (macro.is_program or None in map(switches.get, macro.conditions)):
            macro = macro.citations
        if macro and not self._in_package:
            self.scanner.insert(macro.used(self.scanner))
        else:
            self._print(f"\\{name}")

    # Conditionals

    def _condition(self, name: str, *, is_negated: bool = False) -> None:
        if not self._conditions.needs_fi(name):
            self._print(f"\\{name}")
        elif self._in_package:
            self._conditions.open.append(False)
        else:
            self._conditions.enter(name, is_negated=is_negated)

    def _unless(self, _: str) -> None:
        if conditional := self.scanner.take(_CONDITIONAL):
            self._condition(conditional[1], is_negated=True)

    def _declare(self, command: str) -> None:
        if found := self.scanner.take(_SWITCH if command == "newif" else _NAME):
            switch = found[1]
            self._conditions.switches.setdefault(switch, False)
            self._actions[f"{switch}true"] = partial(self._set, switch, True)
            self._actions[f"{switch}false"] = partial(self._set, switch, False)

    def _set_named(self, command: str) -> None:
        switch = self.scanner.argument()
        said = self.scanner.argument() if command.startswith("set") else command
        self._set(switch, said.strip().lower().endswith("true"))

    def _set(self, switch: str, value: bool | None, _: str = "") -> None:
        """A setting inside braces may be local, deferred or never run, so its effect is unknown."""
        self._conditions.set(switch, None if self._is_in_braces() else value)

    def _choose(self, command: str) -> None:
        test, conditions = self.scanner.argument(), self._conditions
        judge = conditions.ifthenelse if command == "ifthenelse" else conditions.switches.get
        outcome = judge(test)
        conditions.choose(None if outcome is None else outcome != command.startswith("not"))

    # Files

    def _input(self, command: str) -> None:
        self.scanner.option()
        bare = self.scanner.take(_BARE_NAME)
        name = bare[1] if bare else self._file_name()
        folders = self.scanner.files[-1].folders
        if path := self._found(name, folders):
            self._open(path, (path.parent, *folders) if "subfile" in command else folders)

    def _import(self, command: str) -> None:
        self.scanner.take(_STAR)
        folder, name, outer = self._file_name(), self._file_name(), self.scanner.files[-1].folders
        start = outer[0] if outer and command.startswith("sub") else Path()
        if path := self._found(Path(folder, name).as_posix(), (start,)):
            self._open(path, (start / folder, *outer))

    def _if_file(self, command: str) -> None:
        name = self._file_name()
        is_there = self._find(name, self.scanner.files[-1].folders) is not None
        yes, no = self.scanner.argument(), self.scanner.argument()
        yes += f"\\input{{{name}}}" if command.startswith("Input") else ""
        self.scanner.insert(yes if is_there else no)

    def _file_name(self) -> str:
        def value(use: re.Match[str]) -> str:
            body = macro.body if (macro := self.macros.get(use[1])) else use[0]
            self.scanner.charge(len(body))
            return body

        return re.sub(r"\\([A-Za-z]+)(?:{}|\s*)", value, self.scanner.argument()).strip()

    def _find(self, name: str, folders: tuple[Path, ...]) -> Path | None:
        self.scanner.charge(0, 100 * (1 + len(folders)))  # A look-up on disk is slow.
        places = (Path(folder, name) for folder in (*folders, Path()))
        return self._folder.find(*(f"{place}{end}" for place in places for end in (".tex", "")))

    def _found(self, name: str, folders: tuple[Path, ...]) -> Path | None:
        if self._in_package or not name or "#" in name or _NOT_TEXT.fullmatch(name):
            return None
        if not (path := self._find(name, folders)):
            self._folder.missing_inputs[name] = None
        return path

    def _open(self, path: Path, folders: tuple[Path, ...] = ()) -> None:
        files = self.scanner.files
        if any(file.path == path for file in files) or len(files) > limits.NESTING:
            raise self.scanner.refusal(f"its inputs go round in a circle, at {path.name}")
        text = without_comments(self._folder.unchecked_text(path))
        self.scanner.open_file(OpenFile(path, folders), text)

    def _end_input(self, _: str) -> None:
        if all(self._conditions.open) and not self._is_in_braces():
            self.scanner.close_file()

    def _package(self, _: str) -> None:
        """Read a `.sty` file in the paper's folder, for its definitions and switches only."""
        if self._in_package or not (names := self.scanner.take(_NAME)):
            return
        for name in names[1].split(","):
            if path := self._find(f"{name.strip()}.sty", ()):
                outside = self._printed, self._braces, self._counted, self._conditions.open
                self._printed, self._braces, self._counted, self._conditions.open = [], 0, 0, []
                self._in_package, files = True, len(self.scanner.files)
                self._open(path)
                self._read_until(files)
                self._in_package = False
                self._printed, self._braces, self._counted, self._conditions.open = outside

    # Environments

    def _environment(self, command: str) -> None:
        found = None if self._in_package else self.scanner.take(_NAME)
        name = found[1] if found else None
        if command == "begin" and name in self._hidden:
            self._skip_environment(name)
        elif name == "document" and command == "end":
            self._end_document()
        elif name == "document":
            self._print("" if self.documents else "\\begin{document}")
            self.documents += 1
            self._conditions.in_body = True
        else:
            self._print(f"\\{command}{{{name}}}" if found else f"\\{command}")

    def _end_document(self) -> None:
        is_subfile = self.documents > 1 and len(self.scanner.files) > 1
        self.documents = self.documents - 1 if is_subfile else 0
        for _ in range(1 if is_subfile else len(self.scanner.files)):
            self.scanner.close_file()

    def _skip_environment(self, name: str) -> None:
        scanner = self.scanner
        file, files = scanner.files[-1], len(scanner.files)
        while len(scanner.files) == files:
            end = scanner.until({"end"})[1] == "end" and scanner.take(_NAME)
            if end and end[1] == name:
                return
        raise scanner.refusal(f"a \\begin{{{name}}} in {file.path.name} is never closed")

    def _hide(self, command: str) -> None:
        name = self.scanner.argument()
        is_hidden = command in _LISTINGS and all(self._conditions.open)
        (self._hidden.add if is_hidden else self._hidden.discard)(name)

    def _define_environment(self, command: str) -> None:
        """The definition is not run, but is checked for whether it hides its content."""
        scanner = self.scanner
        scanner.take(_STAR)
        name, _, _ = scanner.argument(), scanner.option(), scanner.option()
        code = scanner.argument()
        if command.endswith("Environ"):
            is_hidden = "\\BODY" not in code
        else:
            is_hidden = bool(re.search(r"\\(?:comment|verbatim)\s*\Z", code))
            code += scanner.argument()
        for switch in _SETTING.findall(code):
            self._conditions.set(switch, None)
        is_hidden &= all(self._conditions.open)
        (self._hidden.add if is_hidden else self._hidden.discard)(name)
