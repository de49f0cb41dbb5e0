"""Executing the notebooks, judging their checks, and rendering the book."""
