"""What the benchmarks share: their arguments, their data and the name of the machine."""

import argparse
import gzip
import json
import platform
import re
import subprocess
import time
from pathlib import Path

from citebrief.machine import available_cores


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of benchmark sets")
    return parser


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def timed(run, *args, **options):
    start = time.perf_counter()
    return run(*args, **options), time.perf_counter() - start


def print_to_pdf(files, folder):
    """By LibreOffice, with a profile of its own so that an open window does not take the job."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, *files]
    subprocess.run(command, check=True, capture_output=True)


def machine():
    info = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{name[1] if name else platform.processor()}, {available_cores()} cores, Python {platform.python_version()}"
