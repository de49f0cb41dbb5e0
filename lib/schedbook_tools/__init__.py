"""The tools that make the book. No notebook imports them."""
