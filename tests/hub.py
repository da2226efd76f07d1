"""A loopback stand-in for Hugging Face, which redirects downloads and serves byte ranges."""

import gzip
import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from citewalk.loaders.paperswithcode import archive
from tests.services import A, B, D

BREAK, HANG = "break", "hang"
_RESOLVE = "/datasets/pwc-archive/files/resolve/main/"


def write_archive(folder):
    def row(method, paper, score, size):
        metrics = {"Top 1 Accuracy": score, "Number of params": size}
        return {
            "model_name": method,
            "metrics": metrics,
            "paper_url": f"https://arxiv.org/abs/{paper}",
        }

    rows = [
        row("Ember", B, "70.1", "9M"),
        row("Lantern", A, "81.0", "25M"),
        row("Kiln", D, "79", "1B"),
    ]
    board = {"dataset": "ImageNet", "sota": {"metrics": ["Top 1 Accuracy"], "rows": rows}}
    page = "https://paperswithcode.com/paper/lantern"
    contents = [
        [{"task": "Image Classification", "datasets": [board]}],
        [
            {"name": "Lantern", "source_url": f"https://arxiv.org/abs/{A}"},
            {"name": "Call +1 (888) 555-0100"},
        ],
        [{"name": "ImageNet", "variants": ["ImageNet"]}],
        [{"paper_url": page, "paper_arxiv_id": A, "repo_url": "https://example.org/lantern"}],
        [{"paper_url": page, "arxiv_id": A, "title": "Lantern: A Light", "abstract": "It glows."}],
    ]
    for file, records in zip([*archive.CORE, archive.PAPERS], contents, strict=True):
        (folder / file.name).write_bytes(gzip.compress(json.dumps(records).encode()))


class Hub(ThreadingHTTPServer):
    """`script` maps a file to how its next downloads fail: BREAK, HANG or an HTTP status."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.script, self.downloads = folder, {}, []
        self.hanging, self.closing = threading.Event(), threading.Event()

    def environment(self, home):
        return {
            "HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}",
            "HF_HOME": str(home),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_XET": "0",
        }


@contextmanager
def serving(folder):
    with Hub(folder) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        try:
            yield hub
        finally:
            hub.closing.set()
            hub.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        file = self.server.folder / self.path.removeprefix(_RESOLVE)
        if not self.path.startswith(_RESOLVE) or not file.is_file():
            return self._begin(404, {"x-error-code": "EntryNotFound"})
        with file.open("rb") as content:
            etag = hashlib.file_digest(content, "sha256").hexdigest()
        elsewhere = f"http://localhost:{self.server.server_port}/blobs/{file.name}"
        linked = {"x-linked-etag": f'"{etag}"', "x-linked-size": file.stat().st_size}
        # The real hub offers Xet. This one offers it too, and fails a client that takes it.
        linked |= {"x-xet-hash": etag, "x-xet-refresh-route": f"{elsewhere}/no-token"}
        return self._begin(302, {"location": elsewhere, "x-repo-commit": "c" * 40} | linked)

    def do_GET(self):
        hub, name = self.server, self.path.removeprefix("/blobs/")
        if not self.path.startswith("/blobs/"):
            return self.do_HEAD()
        start = int(self.headers.get("range", "bytes=0-")[6:].partition("-")[0])
        hub.downloads.append((name, start))
        fate = hub.script[name].pop(0) if hub.script.get(name) else None
        if isinstance(fate, int):
            return self._begin(fate, {})
        whole = (hub.folder / name).read_bytes()
        part = {"content-range": f"bytes {start}-{len(whole) - 1}/{len(whole)}"} if start else {}
        self._begin(206 if start else 200, {"content-length": len(whole) - start} | part)
        self.wfile.write(whole[start : -1 if fate else None])
        if fate == HANG:
            hub.hanging.set()
            hub.closing.wait(30)
        return None

    def _begin(self, status, headers):
        self.send_response(status)
        for header in ({"content-length": 0} | headers).items():
            self.send_header(*header)
        self.end_headers()

    def log_message(self, *_):
        pass
