"""The words that the search knows: "Cramer" finds Cramér, and 23/16 and 3.6 are each one word."""

import re
import unicodedata

from sphinx.search.en import SearchEnglish


class PlainWords(SearchEnglish):
    js_splitter_code = r"""var splitQuery = (text) =>
    text.normalize("NFD").replace(/\p{M}/gu, "").match(/\d+(?:[./]\d+)+|[\p{L}\p{N}_]+/gu) ?? [];"""

    def split(self, input: str) -> list[str]:
        bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", input))
        return re.findall(r"\d+(?:[./]\d+)+|\w+", bare)
