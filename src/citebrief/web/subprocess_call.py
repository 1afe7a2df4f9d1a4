"""Run a function in a process of its own, where it can neither hold the server's interpreter lock nor crash it."""

import os
import pickle
import sys
from collections.abc import Callable
from typing import Any, cast

from citebrief.errors import CitebriefError
from citebrief.processes import module_command, reply_pipe, start_child
from citebrief.progress import Progress, silent


def call_in_subprocess[Result](task: Callable[[Progress], Result], name: str, progress: Progress = silent) -> Result:
    """The task's result. It is stopped if `progress` raises. `name` says what failed, should it crash."""
    with start_child(module_command(__name__)) as child:
        assert child.stdin and child.stdout
        try:
            with child.stdin:
                pickle.dump(task, child.stdin)
            while (message := pickle.load(child.stdout))[0] == "progress":
                progress(*message[1])
        except OSError, EOFError, pickle.UnpicklingError:
            raise CitebriefError(f"{name} crashed, or ran out of time or memory.") from None
        finally:
            child.kill()
    kind, value = message
    if kind == "error":
        raise CitebriefError(value)
    return cast(Result, value)


def _work() -> None:
    replies = reply_pipe()

    def reply(kind: str, value: Any) -> None:
        try:
            replies.write(pickle.dumps((kind, value)))
            replies.flush()
        except OSError:  # the server is gone
            os._exit(1)

    try:
        reply("result", pickle.load(sys.stdin.buffer)(lambda *step: reply("progress", step)))
    except (CitebriefError, OSError) as error:
        reply("error", str(error))


if __name__ == "__main__":
    _work()
