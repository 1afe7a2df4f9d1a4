"""What changed between two versions of a document. It needs no model."""

from citebrief.across.comparison.changes import Change, compare

__all__ = ["Change", "compare"]
