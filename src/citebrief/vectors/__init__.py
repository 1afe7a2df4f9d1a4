"""Context vectors: words that are used alike point alike. Arrays in, arrays out."""

from citebrief.vectors.corpus import Stream
from citebrief.vectors.learning import WordVectors, learn
from citebrief.vectors.word2vec import write_word2vec

__all__ = ["Stream", "WordVectors", "learn", "write_word2vec"]
