"""Expanding the macros of BibTeX styles, which are defined in packages and not in the `.bbl`."""

import re

from citewalk.loaders.latex import GROUP, as_text

# {number of arguments: {what is printed: the names of the macros that print it}}
_DEFINITIONS = {
    0: {
        "": "BIBentryALTinterwordspacing BIBentrySTDinterwordspacing BibitemOpen bibitemstart "
        "bibitemend EndOfBibitem endbibitem showarticletitle urlprefix URLprefix DOIprefix BBOQ "
        "BBCQ BCBT mciteBstWouldAddEndPuncttrue mciteBstWouldAddEndPunctfalse leavevmode unskip",
        " ": "newline linebreak bibnamedelima bibnamedelimb bibnamedelimc bibnamedelimd "
        "bibnamedelimi",
        " and ": "BIBand harvardand BBA BAnd AND",
        ",": "BCBL BBACOMMA", ", … ": "BDBL", ". ": "BPBI", ".-": "BHBI", ".": "bibinitperiod",
        "(": "harvardyearleft BBOP", ")": "harvardyearright BBCP", "–": "ndash", "—": "mdash",
        "———": "bysame", " doi:": "doi", "arXiv:": "ArXivprefix", "\\em ": "Bem",
        "et al": "BOthers", "et al.": "BOthersPeriod", "In ": "BIn", "Ed.": "BED BEDS",
        "pp.": "BPG BPGS", "vol.": "BVOL BVOLS", "no.": "BNUM BNUMS", "ed.": "BEd",
        "Tech. Rep.": "BTR", "PhD thesis": "BPhD BUPhD", "Master's thesis": "BMTh BUMTh",
    },
    1: {
        "": "bibinfo bibfield bibitemStop bibitemNoStop BibitemShut href Eprint showISBNx "
        "showISBNxiii showISSN showLCCN showCODEN BIBforeignlanguage selectlanguage bibAnnoteFile "
        "BMCxmlcomment APACinsertmetastar PrintBackRefs APACexlab cite citet citep",
        "({0})": "APACrefYear", "{0}": "APACyear", "“{0}”": "enquote", "{0}.": "APAChowpublished",
    },
    2: {
        "": "bibAnnote APACbVolEdTR", "{0}": "APACrefatitle APACrefaetitle",
        "\\emph{0}": "APACrefbtitle APACrefbetitle",
        "{1}.": "APACaddressPublisher APACaddressInstitution APACaddressSchool",
        " ": "APACaddressPublisherEqAuth APACaddressInstitutionEqAuth",
    },
    3: {
        "": "mciteSetBstMidEndSepPunct APACbVolEdTRpgs", "({0})": "APACrefYearMonthDay",
        "{0}, {2}.": "APACtypeAddressSchool", "{1}": "VAN",
    },
    4: {"\\emph{0}, {1}({2}), {3}.": "APACjournalVolNumPages"},
}  # fmt: skip
_MACROS = {
    name: (count, template)
    for count, templates in _DEFINITIONS.items()
    for template, names in templates.items()
    for name in names.split()
}
_COMMAND = re.compile(r"\\([A-Za-z]+)(?:@noop)?")
_ARGUMENT = re.compile(rf"\s*({GROUP})")
_LAYOUT = re.compile(
    r"\\(?:(?P<dash>vrule(?: ?(?:height|depth|width) ?-?[\d.]+ ?[a-z]{2})+"
    r"|rule(?:\[[^][]*\])?{[^{}]*}{[^{}]*})"
    r"|hskip ?[\d.]+em(?: plus [\d.]+em minus [\d.]+em)?|(?:begin|end) ?{[\w*]+}(?:\[[^][]*\])?)"
)
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”"}


def expanded(latex: str) -> str:
    r"""
    >>> expanded(r"Ade, O\BPBI K. \APACrefYearMonthDay{2019}{}{}. \PrintBackRefs{\CurrentBib}")
    'Ade, O. K. ({2019}). '
    """
    latex = _LAYOUT.sub(lambda found: "———" if found["dash"] else " ", latex)
    parts, done = [], 0
    for use in _COMMAND.finditer(latex):
        if use[1] not in _MACROS or use.start() < done:
            continue
        (count, template), end = _MACROS[use[1]], use.end()
        arguments: list[str] = []
        while len(arguments) < count and (argument := _ARGUMENT.match(latex, end)):
            arguments.append(expanded(argument[1]))
            end = argument.end()
        parts += [latex[done : use.start()], template.format(*arguments, *["{}"] * count)]
        done = end + (bool(template) and not count and latex.startswith(" ", end))
    return "".join([*parts, latex[done:]])


def as_printed(latex: str) -> str:
    r"""Convert to text. The escaped braces that indexes export, as in `\{BERT\}`, are dropped.

    >>> as_printed(r"``Fog''---{\{}BERT{\}}  at sea")
    '“Fog”—BERT at sea'
    """
    text = as_text(latex)
    for typed, printed in _LIGATURES.items():
        text = text.replace(typed, printed)
    return " ".join((re.sub(r"{([^{},]*)}", r"\1", text) if "{" in text else text).split())
