"""Child processes that take pickles on stdin, and answer with pickles.

multiprocessing would run the caller's script again, and its pools lose every pending task when one worker dies.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import BinaryIO


def module_command(module: str) -> tuple[str, ...]:
    return sys.executable, "-P", "-m", module


def start_child(command: Sequence[str], stderr: int | None = None, **variables: str) -> subprocess.Popen[bytes]:
    """It imports what this process does. Ctrl-C does not reach it: the parent has to end it."""
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=os.environ | variables | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # the same, on Windows
    )


def reply_pipe() -> BinaryIO:
    """In the child: the way to its parent. Whatever a library prints from now on goes to stderr."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return replies
