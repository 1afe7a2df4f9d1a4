"""What changed between two versions of a document. It needs no model."""

from citebrief.across.comparison.changes import Change, compare, compare_readings

__all__ = ["Change", "compare", "compare_readings"]
