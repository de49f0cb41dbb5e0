"""What the printed book does differently from the site."""

from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.texescape import escape
from sphinx_exercise.nodes import exercise_enumerable_node

from schedbook_tools.site.doctree import latex


class PrintLayout(SphinxPostTransform):
    """Leave out folded code, and give the book the parts and chapters of its contents."""

    default_priority = 500
    formats = ("latex",)

    def run(self, **options: Any) -> None:
        self._drop_folded_code()
        self._label_exercises()
        self._make_parts()

    def _drop_folded_code(self) -> None:
        for cell in list(self.document.findall(nodes.container)):
            # The prose names the parameters, so they stay.
            if "tag_hide-input" in cell["classes"] and "tag_parameters" not in cell["classes"]:
                cell.children = [part for part in cell if "cell_input" not in part["classes"]]
        for section in self.document.findall(nodes.section):
            if "set-up" in section["ids"]:
                section.replace(section[0], nodes.title("", "Parameters"))

    def _label_exercises(self) -> None:
        # sphinx-exercise names its LaTeX labels differently from the links that Sphinx writes.
        for exercise in list(self.document.findall(exercise_enumerable_node)):
            name = f"{exercise['docname']}:{exercise['label']}"
            label = latex(rf"\phantomsection\label{{\detokenize{{{name}}}}}")
            exercise.parent.insert(exercise.parent.index(exercise), label)

    def _make_parts(self) -> None:
        opening = self.document.next_node(nodes.section)
        pages = [
            page
            for page in self.document.findall(addnodes.start_of_file)
            if page["docname"] in self.env.toctree_includes[self.config.root_doc]
        ]
        captions = {
            contents["includefiles"][0]: contents["caption"]
            for contents in self.env.tocs[self.config.root_doc].findall(addnodes.toctree)
        }
        for page in pages:
            page.parent.remove(page)
        # Sphinx takes the first page's title for the book's, so its text needs a chapter.
        title, *text = opening.children
        opening.children = [title]
        opening += nodes.section("", nodes.title("", "Welcome"), *text)
        for page in pages:
            if caption := captions.get(page["docname"]):
                opening += latex(rf"\part{{{escape(caption)}}}")
            opening += page
