"""The limits on what is read, and the guards that hold a worker process to them."""

import faulthandler
import signal
import sys
import time

MEGABYTE = 1 << 20
FILE_BYTES = 1024 * MEGABYTE
UNPACKED_BYTES = 2048 * MEGABYTE
IMAGE_PIXELS = 150_000_000
MAIL_DEPTH = 10
FOLDER_DEPTH = 100
MEMORY_BYTES = 8192 * MEGABYTE
STALL_SECONDS = 60.0

_allowance = 0.0  # none outside a worker, where nothing may end the process
_allowed_at = 0.0


def seconds_for(size: int) -> float:
    """The processor time that a reader may spend on a file of `size` bytes without finishing a page or a document."""
    return STALL_SECONDS + 2 * size / MEGABYTE


def cap_memory(size: int) -> None:
    """Make allocations past `size` bytes fail. Only Linux enforces such a cap."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (size if soft == resource.RLIM_INFINITY else min(size, soft), hard))


def allow(seconds: float) -> None:
    """End this process if it works for `seconds`, or waits for twice as long, without `note_progress`. 0 lifts that."""
    global _allowance, _allowed_at
    _allowance, _allowed_at = seconds, time.monotonic()
    faulthandler.cancel_dump_traceback_later()
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
    if seconds:
        # A native thread, which fires even when a parser holds the interpreter lock or the parent is gone.
        faulthandler.dump_traceback_later(2 * seconds, exit=True, file=2)


def note_progress() -> None:
    """Start the allowance afresh, so that a long scan is not taken for a hang."""
    if _allowance and time.monotonic() - _allowed_at > _allowance / 100:  # each time starts a thread
        allow(_allowance)


def megabytes(size: int) -> str:
    """A size as the messages give it."""
    return f"{size / MEGABYTE:,.0f} MB"
