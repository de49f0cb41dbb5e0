"""Cards and sweeps in a real kernel, which is sent cell ids as JupyterLab sends them."""

import os
import time

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from schedbook._core.display import RECORD_TYPE
from schedbook.evidence.cards import _GREEN
from schedbook.evidence.standards import shortfalls
from schedbook_tools.book import Book
from schedbook_tools.downloads import Site, portable
from tests.tools.tiny_book import ROOT

CELLS = {
    "claim": "from schedbook.evidence import Claim, exact\n"
    "claim = Claim('toy/lemma', 'Lemma', 'It is so.', verdict='holds', proof='stands', seed=1)",
    "first": "claim.check('first', exact(True))",
    "work": "total = 2",
    "second": "claim.check('second', exact(total == 2))",
    "card": "claim.show()",
}


class Lab:
    def __init__(self, client, path):
        self.client, self.path, self.deleted, self.known = client, path, [], set()

    def run(self, cell, code=None):
        content = {"code": code or CELLS[cell], "silent": False, "stop_on_error": False}
        content |= {"store_history": True, "allow_stdin": True}
        request = self.client.session.msg("execute_request", content)
        request["metadata"] = {"cellId": cell, "deletedCells": self.deleted}
        self.client.shell_channel.send(request)
        self.deleted, outputs = [], []
        self.known.add(cell)
        while True:
            reply = self.client.get_iopub_msg(timeout=120)
            if reply["parent_header"].get("msg_id") == request["header"]["msg_id"]:
                if reply["content"].get("execution_state") == "idle":
                    return outputs
                outputs.append(reply["content"])

    def run_all(self):
        for cell in CELLS:
            self.run(cell)

    def save(self, cells):
        code = [nbformat.v4.new_code_cell(source, id=id) for id, source in cells.items()]
        nbformat.write(nbformat.v4.new_notebook(cells=code), self.path)

    def card(self):
        """The card's tests, its objections, and whether its heading is green."""
        [data] = (output["data"] for output in self.run("card") if "data" in output)
        claim = data[RECORD_TYPE]["claim"]
        tests = [f"{check['role']} {check['name']}" for check in claim["checks"]]
        return tests, shortfalls(claim), _GREEN in data["text/html"].partition("It is so.")[0]


@pytest.fixture(scope="module")
def _kernel(tmp_path_factory):
    path = tmp_path_factory.mktemp("lab") / "page.ipynb"
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel(cwd=path.parent, env=os.environ | {"JPY_SESSION_NAME": str(path)})
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(timeout=120)
    yield Lab(client, path)
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def lab(_kernel):
    _kernel.path.unlink(missing_ok=True)
    _kernel.deleted = list(_kernel.known)
    _kernel.run_all()
    assert _kernel.card() == (["check first", "check second"], [], True)
    return _kernel


BOTH = ["check first", "check second"]


def test_a_card_follows_a_check_that_is_reworded_made_a_control_or_removed(lab):
    lab.run("second", "claim.check('reworded', exact(True))")
    assert lab.card() == (["check first", "check reworded"], [], True)
    lab.run("second", "claim.control('reworded', exact(False))")
    assert lab.card() == (["check first", "control reworded"], [], True)
    lab.run("second", "pass")
    assert lab.card() == (["check first"], [], True)


def test_a_deleted_cell_takes_its_check_along(lab):
    lab.deleted = ["first"]
    assert lab.card() == (["check second"], [], True)


def test_an_error_spoils_the_card_until_it_is_mended(lab):
    lab.run("second", "claim.check(f'{1 / 0} of them', exact(True))")
    tests, [objection], green = lab.card()
    assert (tests, green) == (["check first"], False)
    assert "of them" not in objection
    lab.run("second")
    assert lab.card() == (BOTH, [], True)


def test_checks_that_were_never_reached_spoil_the_card(lab):
    lab.save(CELLS)
    for cell in ("claim", "first", "work"):
        lab.run(cell)
    assert lab.card()[::2] == (["check first"], False)


def test_an_edit_that_is_saved_but_not_run_spoils_the_card(lab):
    lab.save(CELLS | {"first": "claim.check('bolder', exact(False))"})
    os.utime(lab.path, (time.time(), time.time()))  # A file's own clock ticks coarsely.
    assert lab.card()[::2] == (["check second"], False)


@pytest.mark.parametrize("saved", [True, False])
def test_a_check_is_out_of_date_once_a_cell_above_it_has_run(lab, saved):
    if saved:
        lab.save(CELLS)
    lab.run("work", "total = 3")
    tests, objections, green = lab.card()
    assert (tests, objections[0], green) == (["check first"], '"second" is out of date', False)
    lab.run("work")
    lab.run("second")
    assert lab.card() == (BOTH, [], True)


@pytest.mark.parametrize("saved", [True, False])
def test_new_parameters_need_every_cell_below_them(lab, saved):
    if saved:
        lab.save({"parameters": "size = 1"} | CELLS)
    lab.run("parameters", "size = 2")
    lab.run("second")
    assert not lab.card()[2]
    lab.run_all()
    assert lab.card() == (BOTH, [], True)


def test_cells_below_the_card_and_empty_ones_do_not_matter(lab):
    lab.save({"claim": "", "empty": " "} | CELLS | {"exercise": "1 / 0"})
    lab.run_all()
    lab.run("exercise", "1 / 0")
    assert lab.card() == (BOTH, [], True)


def test_a_slow_sweep_shows_its_progress_and_leaves_no_red_bar(lab):
    code = """import time
from schedbook.runs import sweep
_ = sweep(lambda rng: {"x": time.sleep(0.3) or 1}, {}, replications=6, seed=1, workers=1)"""
    assert {output["name"] for output in lab.run("slow", code) if "name" in output} == {"stdout"}


def test_running_a_downloaded_solution_does_not_give_its_answer_away(lab):
    cell = nbformat.v4.new_code_cell("answer = 6 * 7\nprint(answer)")
    cell.metadata.tags = ["solution"]
    source = portable(nbformat.v4.new_notebook(cells=[cell]), "", Site(Book(ROOT))).cells[-1].source

    def shown(code):
        return [o.get("text") or o["data"] for o in lab.run("it", code) if {"text", "data"} & {*o}]

    assert shown(source) == []
    assert shown(source.replace("False", "True")) == ["42\n"]


def test_a_downloaded_sentence_follows_the_run(lab):
    prose = nbformat.v4.new_markdown_cell(
        "## Result\n\nIt serves {glue:text}`toy` of $\\frac{n}{2}$.\n\nSo."
    )
    page = nbformat.v4.new_notebook(cells=[prose])
    _, before, sentence, after = portable(page, "", Site(Book(ROOT)), {"toy": "35%"}).cells
    assert (before.source, after.source) == ("## Result", "So.")

    def said(outputs):
        return [o["data"]["text/markdown"] for o in outputs if "text/markdown" in o.get("data", {})]

    quote = "from schedbook import plots\nplots.quote('toy', '{}%')"
    lab.run("quote", quote.format(36))
    texts = said(
        [*sentence.outputs, *lab.run("text", sentence.source), *lab.run("quote", quote.format(53))]
    )
    assert texts == [rf"It serves {share}% of $\frac{{n}}{{2}}$." for share in (35, 36, 53)]


def test_a_sweep_follows_cells_run_out_of_order(lab):
    def swept():
        code = """from schedbook.runs import sweep
print("got", sweep(lambda rng: {"x": rate}, {}, replications=1, seed=1, store="store").x[0])"""
        return "".join(output.get("text", "") for output in lab.run("sweep", code))

    lab.run("set", "rate = 1")
    lab.run("double", "rate *= 2")
    assert swept() == "got 2\n"
    lab.run("double", "rate *= 2")
    assert swept() == "got 4\n"
