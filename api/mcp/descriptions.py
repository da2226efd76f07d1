"""The instructions and tool descriptions for agents. A tool that is not listed uses its help."""

INSTRUCTIONS = """\
citewalk joins machine-learning leaderboards (boards) to the citation graph. All tools only read.
Name a paper by id, URL, title, short name or method, and a board by id or words of its name.
`taken_for` says how a name was understood. An error lists `candidates`: retry with one's id.
Lists come best first; `shortened` says if one was cut; go on with `offset`, or give `limit`.
`evidence: true` adds each hop's source.
`inferred` marks a guess, and `inferred: false` leaves guesses out. `depth` counts citations.
`like` keeps the rows with one row's protocol, and `without` drops ensemble, extra-data, zero-shot,
few-shot or test-time.
Data is partial: pass on what `advice` says is not known. Its `action` is a tool or, if there is no
such tool, a `citewalk` command for the user. What is empty or false is left out.
A paper is given as "ID Title (year)"."""

DESCRIPTIONS = {
    "results_citing": (
        "The leaderboard results whose paper, or whose method's paper, cites a paper, each with "
        "its rank and citation path. For the citing papers use citers."
    ),
    "origins": (
        "The papers behind a board's results: those that introduced its methods or their parts, "
        "and those that report its rows."
    ),
    "path": ("The shortest citation paths from a paper, method, result or board to a paper."),
    "map": (
        "Survey a field: its topics, each with key papers in reading order and the boards that it"
        " leads. Give one of paper, task, benchmark and query."
    ),
    "review": (
        "Check a paper against the boards: earlier results that are stronger, baselines quoted "
        "wrongly, and papers to cite. paper is a stored paper, or the path of a .tex, PDF or "
        "source folder."
    ),
    "lineage": (
        "A board's history: each record with whether it cites the one before, the main citation "
        "path, and shared ancestors."
    ),
    "impact": (
        "The influence of papers or an author: citers by year, and the boards on which results "
        "cite or use the work. Give paper or author."
    ),
    "search": (
        "Find the ids of papers, boards, methods and datasets by words, author or acronym. Start "
        "here if a name is not found."
    ),
    "author": (
        "A person's papers, citers by year, results and co-authors. If people is given, the name "
        "is several people's: ask again with one's id."
    ),
    "leaderboard": (
        "A board's ranked results. Use it for the state of the art, and filter it to choose "
        "baselines."
    ),
    "similar": (
        "Papers related to one or several, by shared references, citers and boards. Use it for "
        "related work."
    ),
    "influential": (
        "The most important papers overall, or those most particular to one board or task."
    ),
    "bibliography": ("BibTeX fields and citation keys for papers."),
    "matches": ("Papers, boards or results that may be duplicates, for the user to decide."),
    "compare": ("One table of methods against several boards. values line up with columns."),
}
