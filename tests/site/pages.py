import re
from functools import cache
from pathlib import Path

from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
PAGES = [
    f"{name}.html"
    for name in re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
]
NOTEBOOK_PAGES = [page for page in PAGES if page.startswith("notebooks/")]
PARTS = ["rewards", "deadlines", "balancing", "mapreduce"]
DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 720}


@cache
def parsed(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")
