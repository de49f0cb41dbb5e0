"""The library behind schedbook: four scheduling models and the means to test claims on them."""

__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    """Importing every package here would slow down each use of one."""
    raise AttributeError(
        f"schedbook has no attribute {name!r}. Import a package by name, as in `from schedbook "
        "import deadlines` or `from schedbook.runs import sweep`"
    )
