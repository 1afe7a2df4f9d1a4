"""What this computer offers: cores, open files, and a place for caches."""

import contextlib
import math
import os
import sys
from functools import cache
from pathlib import Path

import platformdirs

CGROUP = Path("/sys/fs/cgroup")


def cache_directory() -> Path:
    """Where indexes and converted models live."""
    return Path(os.environ.get("CITEBRIEF_CACHE") or platformdirs.user_cache_dir("citebrief", appauthor=False))


@cache
def available_cores() -> int:
    """The cores that this process may really use, given its affinity mask and any container quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, cpu_quota(CGROUP) or allowed)


def allow_open_files(count: int) -> None:
    """Raise the process's own limit as far as the system lets it. macOS starts it at 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY and soft < count:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))


def cpu_quota(cgroup: Path) -> int | None:
    """A container's limit in whole cores, from cgroup version 2 or 1."""
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        try:
            quota, period = map(int, " ".join((cgroup / name).read_text() for name in names).split())
        except OSError, ValueError:  # no such file, or "max"
            continue
        if quota > 0:
            return max(1, math.floor(quota / period))
    return None
