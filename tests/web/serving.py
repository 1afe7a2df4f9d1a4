"""A small invented archive, and a real server over it."""

import contextlib
import json
import textwrap
import threading
import time
from types import SimpleNamespace
from urllib.parse import urlencode

import httpx2
from read.samples import block, pdf

from citebrief.api import IndexOptions
from citebrief.web.live import LiveIndex
from citebrief.web.server import Server
from citebrief.web.service import Service

QUESTION = "Why did the harbour flood in November?"
CAUSE = "The harbour flooded in November because the tide gate jammed half open during a spring tide."
MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'
REPORT = [
    [
        "This report was written for the town council of Eastmere. It draws on the logs of the pump station, on "
        "interviews with the night crew, and on an inspection made by divers in December.",
        "The quay was rebuilt in 1987, and has been surveyed every five years since then. The last survey found the "
        "wall sound, but noted rust on several of the steel fittings below the water line.",
    ],
    [
        "The evening began quietly. The forecast gave a strong wind from the north-east, and the crew on duty had "
        "moored the ferry on the sheltered side of the pier by eight o'clock.",
        f"{CAUSE} Divers later found that a corroded hinge pin had sheared and wedged the gate against its frame. "
        "The flood water rose 1.4 metres above the quay in less than two hours.",
        "Thirty-one shops and nine homes were damaged. Nobody was hurt, although two families had to be brought out "
        "by boat. The fish market stayed closed for eleven days.",
        "We recommend that both hinge pins be replaced with stainless steel, and that the gate be closed and opened "
        "once a month as a test. The work should cost about 240,000 pounds.",
    ],
]
FILES = {
    "minutes/council-january.md": "# Council minutes, January\n\nThe council met on 14 January to discuss the harbour. "
    "Members heard that the inspection of the tide gate had been put off twice before the November flood, to save "
    "money.\n\nThe council voted to borrow 240,000 pounds for the repair of the gate. Work begins in April.",
    "notes/pump-station.txt": "Pump station log\n\nThe November flood was made worse by a power cut, which stopped "
    "both harbour pumps for ninety minutes. The standby generator did not start, because its battery was flat.\n\n"
    "A new battery was fitted the next morning, and the generator is now tested every week.",
    "notes/ferry.txt": "The ferry leaves the pier every hour in summer. In winter the ferry sails four times a day.",
    "notes/library.txt": "The library lends books, maps and music. Its reading room stays open late on Thursdays.",
    "notes/orchard.txt": "The school orchard grows apples and pears. Pupils press the apples for juice in October.",
    "notes/huerto.txt": "El huerto de la escuela produce manzanas y peras. Los alumnos recogen la fruta en octubre.",
    "old-drawings.zip": "not an archive",
}


def report_page(heading, paragraphs):
    lines = [line for paragraph in paragraphs for line in [*textwrap.wrap(paragraph, 78), ""]]
    return [(72, 700, heading, 22), *block(*lines, y=660, size=14)]


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write_archive(folder):
    write_files(folder, FILES)
    pages = map(report_page, ["The Eastmere flood inquiry", "What happened"], REPORT, strict=False)
    (folder / "inquiry.pdf").write_bytes(pdf(*pages, prepare=lambda canvas: canvas.setTitle("Flood inquiry")))
    return folder


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.03)
    return result


def visit(page, site, **state):
    page.goto(f"{site.access.link}&{urlencode(state, doseq=True)}")


def events_of(response):
    return map(json.loads, response.iter_lines())


@contextlib.contextmanager
def serving(folder, directory, options=None, watch=True, model="none"):
    service = Service(LiveIndex(directory, [folder], options or IndexOptions()), model)
    server = Server(service, port=0)
    thread = threading.Thread(target=server.run, args=[[server.listener]])
    thread.start()
    if watch:
        service.live.start()
    headers = {"Authorization": f"Bearer {server.access.token}"}
    try:
        with httpx2.Client(base_url=server.access.origin, headers=headers, timeout=600, trust_env=False) as client:
            yield SimpleNamespace(folder=folder, service=service, access=server.access, live=service.live, http=client)
    finally:
        server.should_exit = True
        thread.join()
