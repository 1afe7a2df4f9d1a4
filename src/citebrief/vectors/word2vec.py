"""The word2vec file format. It is binary if named `.bin`, and a further `.gz`, `.bz2` or `.xz` compresses it."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Container, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from citebrief.errors import CitebriefError
from citebrief.read.lists import naming
from citebrief.vectors.corpus import Matrix

_COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def write_word2vec(path: str | Path, words: Sequence[str], matrix: Matrix) -> None:
    path = Path(path).expanduser()
    binary, opener = _format(path)
    numbers = " ".join(["%.6g"] * matrix.shape[1])
    with naming("write", path), opener(path, "wb") as file:
        file.write(f"{len(words)} {matrix.shape[1]}\n".encode())
        for word, row in zip(words, matrix, strict=True):
            values = row.astype("<f4").tobytes() if binary else (numbers % tuple(row.tolist())).encode()
            file.write("_".join(word.split()).encode() + b" " + values + b"\n")  # a space would end the word


def read_word2vec(path: Path, wanted: Container[str]) -> tuple[list[str], Matrix]:
    """The `wanted` words of a file, and their vectors."""
    binary, opener = _format(path)
    found: dict[str, Matrix] = {}
    try:
        with opener(path, "rb") as file:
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
    except (ValueError, EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        raise CitebriefError(f"{path} is cut short, or not in word2vec's format (name a binary file *.bin).") from error
    except OSError as error:
        raise CitebriefError(f"Cannot read {path}: {error.strerror or error}.") from error


def _format(path: Path) -> tuple[bool, Callable[..., Any]]:
    """Whether the file is binary, and what opens it."""
    suffix = path.suffix.lower()
    inner = Path(path.stem).suffix.lower() if suffix in _COMPRESSED else suffix
    return inner == ".bin", _COMPRESSED.get(suffix, open)
