"""An invented office's folder: a manual, a guide with structure, two versions of a lease, and many small notes."""

from read.samples import block, pdf
from web.serving import MARKUP, write_files

COMMAND = "pumpctl stop --all\npumpctl start --slow"
GUIDE = f"""# Pump guide

## Restarting the pump

To restart the pump, run these commands:

```
{COMMAND}
```

## Cleaning the filter

To clean the filter, follow these steps:

1. Close the inlet valve.
2. Lift out the filter.
3. Rinse the filter in fresh water.

## Spare parts

| Part | Price | Supplier |
| --- | --- | --- |
| Impeller | 140 pounds | Marlow |
| Gasket | | Hendry |
| Bearing | 35 pounds | Marlow |

- Keep one of each in the store.
"""
LEASE = """# Lease

## Rent

The rent is {} pounds a month. It is paid in advance.

## Pets

No dog may be kept here.{}
"""
MANUAL = [
    block("The tide gate keeps the sea out.", "Oil it in spring.", "Never force the tide gate by hand."),
    block("This page is about the lamps on the pier."),
    block("In winter the tide gate stays shut."),
]


def write_office(folder):
    notes = {f"sightings/day-{n:02}.txt": f"A walrus was seen at buoy {n} by the pilot." for n in range(25)}
    return write_files(
        folder,
        notes
        | {
            "guide.md": GUIDE,
            "manual.pdf": pdf(*MANUAL),
            "lease-2023.md": LEASE.format(900, ""),
            "lease-2024.md": LEASE.format(950, f" A sign that says `{MARKUP}` must hang on the door."),
            "memo.eml": "From: Ann Rowe <ann@example.org>\nDate: Mon, 4 Mar 2024 09:00:00 +0000\nSubject: Keys\n\n"
            "The boathouse key hangs behind the kitchen door.",
            "node_modules/left-pad/readme.md": "Pads a string.",
        },
    )
