"""The library behind schedbook: four scheduling models and the means to test claims on them."""

__version__ = "0.2.0"
