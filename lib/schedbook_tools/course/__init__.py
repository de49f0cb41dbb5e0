"""The instructor's kit: personal homework, and its marking."""
