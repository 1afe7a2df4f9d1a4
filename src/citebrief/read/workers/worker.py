"""A worker process: it reads the files that its parent sends, until the parent closes the pipe."""

import gc
import os
import pickle
import sys

from citebrief.processes import reply_pipe
from citebrief.read import limits
from citebrief.read.readers import read_file

OBJECTS_BETWEEN_COLLECTIONS = 200_000  # readers make many that last, and few cycles


def serve() -> None:
    """Answer each pickled request on stdin with a pickled reading."""
    replies = reply_pipe()
    limits.cap_memory(int(sys.argv[-1]))
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    while True:
        try:
            file, columns, seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        limits.allow(seconds)
        try:
            reading = read_file(file, columns)
        except Exception:
            raise  # not a parser's, which read_file reports: a broken installation
        except BaseException:  # a panic in native code
            os._exit(70)
        limits.allow(0)
        pickle.dump(reading, replies)
        replies.flush()
        del reading
        gc.collect(0)  # a cycle may hold the file's bytes


if __name__ == "__main__":
    serve()
