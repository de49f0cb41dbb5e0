"""Rendering executed notebooks as a site, through Sphinx."""
