"""arXiv's sources: the LaTeX of a paper, or its PDF if its authors gave no other."""

import re
import tempfile
from pathlib import Path

from citewalk.graph.errors import InvalidInputError
from citewalk.loaders.discovery import Found
from citewalk.loaders.input import remote
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.options import Options
from citewalk.loaders.services.service import Client, Reply, ServiceRefusedError, Wanted

_A_PAGE = re.compile(rb"(?i)\s*<(?:!doctype html|html)")


class Arxiv(Client):
    name = "arxiv"
    title = "arXiv"
    default_url = remote.ARXIV_FOR_HARVESTS
    seconds_between_requests = remote.SECONDS_BETWEEN_PAPERS
    follows_redirects = True

    def text_of(self, paper: Wanted) -> Reply:
        """A source that is missing or unreadable gives a remark, so it is not asked for again."""
        number = paper.in_scheme("arxiv")
        if not (content := self.request(f"/e-print/{number}", {})):
            return Reply(paper, is_unknown=True).remark("arXiv has no public source of this paper.")
        if _A_PAGE.match(content):
            raise ServiceRefusedError("it sent a web page in place of a paper, as if to a robot")
        with tempfile.TemporaryDirectory(prefix="citewalk-") as place:
            Path(place, "download").write_bytes(content)
            file = InputFile(Path(place, "download"), f"{remote.ARXIV}/e-print/{number}", Options())
            try:
                (found := Found()).add_file(file)
                records = [r for item in found.inputs.values() for r in item.source().records]
            except InvalidInputError as error:
                return Reply(paper, is_unknown=True).remark(str(error))
        return Reply(paper, records, account=file)

    def is_absent(self, status: int, content: bytes) -> bool:
        return status == 404 or (status == 403 and b"Source Not Public" in content)

    def decoded(self, content: bytes) -> bytes:
        return content
