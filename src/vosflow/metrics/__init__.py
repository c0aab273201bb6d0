"""The DAVIS measures: region similarity J, boundary accuracy F and temporal stability T."""

Scores = dict[str, float | None]
"""Fractions, by measure. None marks one that was not asked for, or does not count."""
