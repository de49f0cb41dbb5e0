"""The words that the search knows: "Cramer" finds Cramér, and 23/16 and 3.6 are each one word."""

import re
import unicodedata
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.search import js_index
from sphinx.search.en import SearchEnglish


class PlainWords(SearchEnglish):
    js_splitter_code = r"""var splitQuery = (text) =>
    text.normalize("NFD").replace(/\p{M}/gu, "").match(/\d+(?:[./]\d+)+|[\p{L}\p{N}_]+/gu) ?? [];"""

    def split(self, input: str) -> list[str]:
        bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", input))
        return re.findall(r"\d+(?:[./]\d+)+|\w+", bare)


def _tidy_index(app: Sphinx, error: Exception | None) -> None:
    """After an edit, Sphinx keeps the words that no page has any longer."""
    if error is None and (path := Path(app.outdir, "searchindex.js")).is_file():
        index = js_index.loads(path.read_text("utf-8"))
        for kind in ("terms", "titleterms"):
            index[kind] = {word: pages for word, pages in index[kind].items() if pages != []}
        index["indexentries"] = {}  # These it forgets. They only repeat the API's objects.
        path.write_text(js_index.dumps(index), "utf-8")


def connect(app: Sphinx) -> None:
    app.add_search_language(PlainWords)
    app.connect("build-finished", _tidy_index)
