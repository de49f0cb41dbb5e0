"""Reading a deck: a heading starts each slide, and timed notes end it."""

import re
from dataclasses import dataclass
from pathlib import Path

_HEADING = re.compile(r"(?:\A#|^##) +(.+)\n", re.MULTILINE)
_NOTES = re.compile(r"^Notes: (\d+) min\.", re.MULTILINE)
_BORROWED = re.compile(r"\{slide\} +(\S+)")


@dataclass(frozen=True)
class Slide:
    title: str
    body: str
    minutes: int
    notes: str


def read(path: Path) -> list[Slide]:
    """A body of ``{slide} DECK`` borrows the slide with the same title, and adds to its notes."""
    slides = []
    for slide in _as_written(path):
        if borrowed := _BORROWED.fullmatch(slide.body):
            lender = path.with_name(f"{borrowed[1]}.md")
            offered = _as_written(lender) if lender.is_file() else []
            same = [other for other in offered if other.title == slide.title]
            if len(same) != 1:
                raise ValueError(f'"{slide.title}": {lender.name} has no single slide of that name')
            notes = f"{same[0].notes} {slide.notes}".strip()
            slide = Slide(slide.title, same[0].body, slide.minutes, notes)
        slides.append(slide)
    return slides


def _as_written(path: Path) -> list[Slide]:
    before, *pieces = _HEADING.split(path.read_text("utf-8-sig") + "\n")
    if before.strip() or not pieces:
        raise ValueError("a deck must start with its title, as in `# Title`")
    slides = []
    for title, text in zip(pieces[::2], pieces[1::2], strict=True):
        if len(parts := _NOTES.split(text)) != 3:
            raise ValueError(f'"{title}": a slide needs one timed note, as in `Notes: 5 min. Ask.`')
        body, minutes, notes = parts
        slides.append(Slide(title.strip(), body.strip(), int(minutes), notes.strip()))
    return slides
