import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
PAGES = [
    f"{name}.html"
    for name in re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text("utf-8"))
]
NOTEBOOK_PAGES = [page for page in PAGES if page.startswith("notebooks/")]
PARTS = ["rewards", "deadlines", "balancing", "mapreduce"]
