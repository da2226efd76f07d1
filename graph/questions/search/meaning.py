"""The sentence model that re-ranks a search, and the disposable cache of its vectors.

`CITEWALK_MODEL` names a folder or a model on the Hugging Face hub, or is `off`. Unset, it means
all-MiniLM-L6-v2 if `citewalk get --model` has downloaded that.
"""

import os
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from citewalk.graph.errors import InvalidInputError, UnavailableError, needing
from citewalk.graph.model.text import digest

USUAL = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER, _NETWORKS = (
    "tokenizer.json",
    ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"),
)
_TOKENS = 256
Vector = NDArray[np.float32]


class Model:
    def __init__(self, name: str, folder: Path) -> None:
        with needing("meaning", "A sentence model"):
            import onnxruntime
            from tokenizers import Tokenizer
        network = next((folder / file for file in _NETWORKS if (folder / file).is_file()), None)
        if not network or not (folder / _TOKENIZER).is_file():
            raise InvalidInputError(f"The model {name} needs {_TOKENIZER} and {_NETWORKS[-1]}.")
        self.name, self._tokenizer = name, Tokenizer.from_file(str(folder / _TOKENIZER)).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._network = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self._inputs = [declared.name for declared in self._network.get_inputs()]
        home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "citewalk")
        self._cache = (
            home / f"vectors-{digest(str(network.resolve()), str(network.stat().st_size))}.db"
        )

    def likeness(self, text: str, titles: Mapping[str, str]) -> dict[str, float]:
        """The cosine of the text with each title. The text itself is never cached."""
        asked, vectors = self._vector(text), self._cached(sorted(set(titles.values())))
        return {name: round(float(asked @ vectors[title]), 4) for name, title in titles.items()}

    def _vector(self, text: str) -> Vector:
        """One at a time, since a quantised network's output depends on the rest of its batch."""
        tokens = np.array([self._tokenizer.encode(text, padding=None).ids[:_TOKENS]], np.int64)
        given = {
            "input_ids": tokens,
            "attention_mask": 0 * tokens + 1,
            "token_type_ids": 0 * tokens,
        }
        mean: Vector = self._network.run(None, {n: given[n] for n in self._inputs})[0][0].mean(
            axis=0
        )
        return mean / np.linalg.norm(mean)

    def _cached(self, titles: Sequence[str]) -> dict[str, Vector]:
        found = dict[str, Vector]()
        with suppress(sqlite3.Error, OSError):  # Without a cache it is only slower.
            self._cache.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._cache, timeout=0.2)) as db, db:
                db.execute("PRAGMA synchronous = OFF")
                db.execute("CREATE TABLE IF NOT EXISTS vector (key TEXT PRIMARY KEY, body BLOB)")
                new = []
                for title in titles:
                    key = digest(title)
                    row = db.execute("SELECT body FROM vector WHERE key = ?", [key]).fetchone()
                    found[title] = np.frombuffer(row[0], np.float32) if row else self._vector(title)
                    new += [] if row else [(key, found[title].tobytes())]
                db.executemany("INSERT OR IGNORE INTO vector VALUES (?, ?)", new)
        return found | {title: self._vector(title) for title in titles if title not in found}


def chosen_model() -> Model | None:
    return _model(os.environ.get("CITEWALK_MODEL") or "")


@cache
def _model(name: str) -> Model | None:
    if name.lower() == "off" or not (name or find_spec("onnxruntime")):
        return None
    if name and (folder := Path(name).expanduser()).is_dir():
        return Model(folder.name, folder)
    found = _on_disk(name or USUAL)
    with suppress(UnavailableError):
        found = found or (download(name) if name else None)
    return Model(name or USUAL, found) if found else None


def _on_disk(name: str) -> Path | None:
    with suppress(ImportError, ValueError):
        from huggingface_hub import try_to_load_from_cache

        paths = [try_to_load_from_cache(name, file) for file in (_TOKENIZER, *_NETWORKS)]
        if isinstance(paths[0], str) and any(isinstance(path, str) for path in paths[1:]):
            return Path(paths[0]).parent
    return None


def download(name: str = USUAL) -> Path:
    """Fetch a model into the hub's own cache, with its progress bars."""
    with needing("meaning", "A sentence model"):
        from huggingface_hub import hf_hub_download
    try:
        hf_hub_download(name, _NETWORKS[0])
        folder = Path(hf_hub_download(name, _TOKENIZER)).parent
    except Exception as error:  # The hub's client passes on the errors of its HTTP library.
        raise UnavailableError(f"The model {name} could not be downloaded: {error}") from None
    _model.cache_clear()
    return folder
