"""Every live example, and what its page says will happen when the reader changes it."""

import base64
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from schedbook.playground import screen
from schedbook_tools.site.live import assets
from schedbook_tools.site.live.directive import code_of

ROOT = Path(__file__).parents[2]
LIVE = ROOT / "book" / "live"
NAMES = sorted(f"{path.parent.name}/{path.stem}" for path in LIVE.glob("*/*.py"))
FIXED = {"p=0.5": "service={2: 1}"}
DEFEATED, UNBEATEN, AHEAD = "defeats your rule", "unbeaten on all", "Your rule is ahead"


def test_every_example_draws_with_the_browsers_library_and_no_other(tmp_path):
    (tmp_path / "library.zip").write_bytes(assets.library())
    program = """
import json, sys
sys.path.insert(0, sys.argv[1])
from schedbook.playground import screen
for code in json.load(sys.stdin):
    blocks = []
    screen.run(code, blocks.append, hunt=False)
    print(json.dumps(blocks))"""
    lines = subprocess.check_output(
        [sys.executable, "-I", "-S", "-c", program, tmp_path / "library.zip"],
        input=json.dumps([code_of(LIVE / f"{name}.py") for name in NAMES]),
        text=True,
    ).splitlines()
    for name, blocks in zip(NAMES, map(json.loads, lines), strict=True):
        assert [block for block in blocks if block["kind"] == "error"] == [], name
        pictures = [picture for block in blocks for picture in block.get("pictures", [])]
        assert blocks[0]["kind"] == "score" and len(pictures) >= 2, name
        for picture in pictures:
            svg = fromstring(base64.b64decode(picture["src"].partition(",")[2]))
            boxes = [box.attrib for box in svg if box.tag.endswith("rect")]
            assert boxes and picture["alt"], name
            for box in boxes:
                left, width = float(box["x"]), float(box["width"])
                assert 0 <= left <= left + width <= float(svg.get("width")), name


@pytest.mark.parametrize(
    ("name", "edits", "expected"),
    [
        ("rewards/playground", {}, DEFEATED),
        ("rewards/playground", {"-worth ": "-worth * rate "}, UNBEATEN),
        ("rewards/playground", {"-worth ": "-worth * rate ", "True": "False"}, "Idle until 1"),
        ("rewards/stream", {}, "Greedy is ahead"),
        ("rewards/stream", {"-arrival ": "-worth / (size - attained) "}, AHEAD),
        ("rewards/theorem-3-6", {}, "The order .* earns"),
        ("rewards/lemmas", {}, r"earns 6\.425 on average, and greedy 6\.563"),
        ("rewards/lemmas", {"True": "False"}, r"earns 6\.425 on average, and greedy 3\.731"),
        ("rewards/overload", {"return arrival": "return -arrival"}, "Greedy is ahead by 0"),
        ("deadlines/playground", {}, DEFEATED),
        ("deadlines/playground", {"return deadline": "return arrival + deadline"}, UNBEATEN),
        ("deadlines/stream", {"-position if queue_length > 3 else position": "service"}, AHEAD),
        ("deadlines/theorem-1", {}, r"serves 2\.75 on average, and STE 2\.5.*STEI .* is 2\.75"),
        ("deadlines/theorem-2", {}, "STE is ahead"),
        ("deadlines/theorem-2", {"return position": "return service"}, AHEAD),
        ("deadlines/theorem-3", {}, re.escape("your rule: [(0, 0), (0, 1)]")),
        ("deadlines/theorem-3", {"-position": "extinction", "nonidling": "any"}, "Idle until"),
        ("deadlines/theorem-4", {}, "STE is ahead"),
        ("deadlines/theorem-4", {"rng.expovariate(1)": "1", "rate=1": "rate=2"}, AHEAD),
        ("deadlines/theorem-5", {}, DEFEATED),
        ("deadlines/theorem-5", {"return deadline": "return extinction"} | FIXED, DEFEATED),
        ("deadlines/theorem-6", {"return position": "return extinction"}, UNBEATEN),
        ("deadlines/theorem-6", {"return position": "return extinction"} | FIXED, DEFEATED),
        ("deadlines/theorem-7", {}, "STE is ahead"),
        ("deadlines/theorem-7", {"rng.expovariate(1)": "1"}, AHEAD),
        ("deadlines/theorem-8", {}, r"serves 0\.75 .* best STEI policy it is 1\."),
        ("deadlines/theorem-8", FIXED, r"serves 1 on .* best STEI policy it is 0\."),
        ("deadlines/theorem-9", {}, DEFEATED),
        ("deadlines/theorem-9", {"service=law": "p=0.5"}, UNBEATEN),
        ("deadlines/theorem-10", {"<= 3": "<= 5"}, r"serves 1\.438 .* the mean is 1\.438"),
        ("deadlines/theorem-10", FIXED, "the mean is 1. For the best STEI policy it is 0"),
        ("balancing/playground", {}, AHEAD),
        ("balancing/theorem-3", {"pick(neighbours)": "step()"}, "The two tie"),
        ("balancing/theorem-7", {}, AHEAD),
        ("balancing/theorem-7", {"threshold)": "threshold, max_rounds=2)"}, "20 of your 20 runs"),
        ("balancing/theorem-11", {}, AHEAD),
        ("balancing/theorem-11", {"[1, 1, 4] * 6": "[4] * 9"}, "too close to call"),
        ("mapreduce/playground", {"return arrival": "return map_left + reduce_left"}, DEFEATED),
        ("mapreduce/theorem-1", {}, r"is 1\.[1-9].* On 222 machines, .* is 1\.00"),
        ("mapreduce/theorem-1", {"0.9": "1.2"}, r"On 167 machines, the flow time is 3"),
        ("mapreduce/theorem-3", {}, r"On 222 machines, .* is 1\.00"),
        ("mapreduce/theorem-5", {}, r"is 1\.00.* and 1\.3"),
        ("mapreduce/theorem-5", {"= 10 ": "= 9 "}, r"and 1\.000"),
    ],
)
def test_an_edit_has_the_effect_that_its_page_promises(name, edits, expected):
    code, blocks = code_of(LIVE / f"{name}.py"), []
    for old, new in edits.items():
        assert old in code
        code = code.replace(old, new)
    screen.run(code, blocks.append)
    texts = [block.get("text") or " ".join(p["alt"] for p in block["pictures"]) for block in blocks]
    assert "error" not in [block["kind"] for block in blocks], texts
    assert re.search(expected, " ".join(texts))


def test_theorem_7_without_its_margin_is_told_that_the_tasks_cannot_fit():
    code, blocks = code_of(LIVE / "balancing/theorem-7.py").replace("2 * max", "0 * max"), []
    screen.run(code, blocks.append)
    assert "weigh 110 in all, and at most 108" in blocks[0]["text"]
