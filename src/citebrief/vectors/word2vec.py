"""The word2vec file format."""

import gzip
import zlib
from collections.abc import Container, Sequence
from pathlib import Path

import numpy as np

from citebrief.errors import CitebriefError
from citebrief.read.lists import naming
from citebrief.vectors.corpus import Matrix


def write_word2vec(path: str | Path, words: Sequence[str], matrix: Matrix) -> None:
    """Write one vector a word: in the binary format if the name ends in `.bin`, and as text otherwise."""
    path = Path(path).expanduser()
    binary = path.suffix.lower() == ".bin"
    numbers = " ".join(["%.6g"] * matrix.shape[1])
    with naming("write", path), path.open("wb") as file:
        file.write(f"{len(words)} {matrix.shape[1]}\n".encode())
        for word, row in zip(words, matrix, strict=True):
            values = row.astype("<f4").tobytes() if binary else (numbers % tuple(row.tolist())).encode()
            file.write("_".join(word.split()).encode() + b" " + values + b"\n")  # a space would end the word


def read_word2vec(path: Path, wanted: Container[str]) -> tuple[list[str], Matrix]:
    """The `wanted` words of a file, and their vectors. It is binary if named `.bin` or `.bin.gz`."""
    name = path.name.lower()
    binary = name.removesuffix(".gz").endswith(".bin")
    found: dict[str, Matrix] = {}
    try:
        with gzip.open(path) if name.endswith(".gz") else path.open("rb") as file:
            count, dimension = map(int, file.readline(100).decode("utf-8-sig").split())
            for _ in range(count):
                spelling = bytearray()
                while (letter := file.read(1)) != b" ":
                    if not letter:
                        raise EOFError
                    spelling += letter
                values = file.read(4 * dimension) if binary else file.readline()
                if (word := spelling.strip().decode(errors="replace")) in wanted:
                    vector = np.frombuffer(values, "<f4") if binary else np.array(values.split(), np.float32)
                    found.setdefault(word, vector.reshape(dimension))
        return list(found), np.array(list(found.values()), np.float32).reshape(len(found), dimension)
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise CitebriefError(f"{path} is cut short, or not in word2vec's format (name a binary file *.bin).") from error
    except OSError as error:
        raise CitebriefError(f"Cannot read {path}: {error.strerror}.") from error
