"""Executing notebooks, and judging the checks that they report."""
