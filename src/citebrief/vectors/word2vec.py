"""The word2vec file format."""

from collections.abc import Sequence
from pathlib import Path

from citebrief.errors import CitebriefError
from citebrief.vectors.corpus import Matrix


def write_word2vec(path: str | Path, words: Sequence[str], matrix: Matrix) -> None:
    """Write one vector a word: in the binary format if the name ends in `.bin`, and as text otherwise."""
    path = Path(path)
    binary = path.suffix.lower() == ".bin"
    numbers = " ".join(["%.6g"] * matrix.shape[1])
    try:
        with path.open("wb") as file:
            file.write(f"{len(words)} {matrix.shape[1]}\n".encode())
            for word, row in zip(words, matrix, strict=True):
                values = row.astype("<f4").tobytes() if binary else (numbers % tuple(row.tolist())).encode()
                file.write("_".join(word.split()).encode() + b" " + values + b"\n")  # a space would end the word
    except OSError as error:
        raise CitebriefError(f"Cannot write {path}: {error.strerror}.") from error
