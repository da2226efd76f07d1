"""Whatever is loaded, unloaded and decided, in whatever order, the store equals its rebuild."""

import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import citewalk
from tests.support import all_answers, ids, thinned
from tests.worlds import PAPERS, results, sources

files = st.sampled_from("abcdef")
boards = st.sampled_from(["t-on-d", "t-on-e"])
DERIVED = (
    "SELECT kind, id, body FROM node",
    "SELECT id, title, year, citers, refs, complete, terms FROM paper",
    "SELECT lookup.name, id FROM lookup JOIN node ON node.key = node",
    "SELECT id, board, task, year, paper, entrant, gaps FROM result JOIN node USING (key)",
    "SELECT * FROM total WHERE value",
    "SELECT * FROM dependency",
)


def derived(store):
    with closing(sqlite3.connect(store)) as db:
        return [set(db.execute(query)) for query in DERIVED]


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.store, self.copy = self.folder / "store.db", self.folder / "rebuilt.db"
        self.graph = citewalk.open(self.store)
        self.undos = []

    @initialize(texts=st.tuples(results, results, sources, sources))
    def start(self, texts):
        for name, text in zip("abcd", texts, strict=True):
            self.load(name, text)

    @rule(name=files, text=sources)
    def load(self, name, text):
        (self.folder / name).write_text(text)
        self.graph.load(self.folder / name)

    @rule(name=files)
    def unload(self, name):
        with suppress(citewalk.NotFoundError):
            self.graph.unload(self.folder / name)

    @rule(pair=st.permutations(PAPERS), same=st.booleans())
    def decide_papers(self, pair, same):
        self.decide(*pair[:2], same)

    @rule(first=boards, second=boards)
    def join_boards(self, first, second):
        self.decide(f"benchmark:{first}", f"benchmark:{second}", same=True)

    @rule(board=boards, same=st.booleans(), random=st.randoms(use_true_random=False))
    def decide_results(self, board, same, random):
        with suppress(citewalk.NotFoundError):
            if len(listed := ids(self.graph.leaderboard(board))) > 1:
                self.decide(*(f"result:{name}" for name in random.sample(listed, 2)), same)

    @rule(board=boards, better=st.sampled_from(["higher", "lower", None]))
    def direct(self, board, better):
        with suppress(citewalk.NotFoundError):
            self.graph.direction(board, "F1", better)

    @rule(board=boards, other=st.sampled_from(["F1", "ER"]), same=st.booleans())
    def decide_metrics(self, board, other, same):
        self.decide(f"metric:{board}/Error Rate", f"metric:{other}", same)

    @rule(method=st.sampled_from(["NetA", "Lantern"]), paper=st.sampled_from([*PAPERS, "none"]))
    def set_origin(self, method, paper):
        with suppress(citewalk.NotFoundError):
            for found in self.graph.search(method, kind="method", limit=1).items:
                self.graph.origin(found.id, paper)

    @rule()
    def undo(self):
        with suppress(LookupError, citewalk.InvalidInputError):
            self.graph.same(*self.undos.pop(), undo=True)

    def decide(self, first, second, same):
        with suppress(citewalk.NotFoundError, citewalk.InvalidInputError):
            (self.graph.same if same else self.graph.different)(first, second)
            self.undos.append((first, second))

    @invariant()
    def equals_its_rebuild(self):
        citewalk.open(shutil.copy(self.store, self.copy)).rebuild()
        assert derived(self.store) == derived(self.copy)

    def teardown(self):
        if self.copy.exists():
            assert self.graph.verify().sound
            citewalk.open(shutil.copy(self.store, self.copy)).rebuild()
            assert all_answers(self.graph, PAPERS) == all_answers(citewalk.open(self.copy), PAPERS)
        shutil.rmtree(self.folder)


TestHistory = History.TestCase
TestHistory.settings = thinned(5, stateful_step_count=25)
