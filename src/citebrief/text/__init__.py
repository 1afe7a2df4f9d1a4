"""Language, sentences, passages and terms."""

from citebrief.text.stems import terms

__all__ = ["terms"]
