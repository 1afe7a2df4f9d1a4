"""How many Word files compare as equal with a PDF of themselves. Needs LibreOffice."""

import argparse
import tempfile
from pathlib import Path

from common import print_to_pdf

from citebrief.across.comparison import compare_readings
from citebrief.across.comparison.files import read_versions


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of .docx files")
    files, equal = sorted(parser.parse_args().folder.glob("*.docx")), 0
    with tempfile.TemporaryDirectory() as name:
        print_to_pdf(files, Path(name))
        for file in files:
            word, printed = read_versions(str(file), str(Path(name, f"{file.stem}.pdf")))
            if changes := compare_readings(word, printed):
                print(f"{file.name}: {len(changes)} changes")
            equal += not changes
    print(f"{equal} of {len(files)} are equal")


if __name__ == "__main__":
    main()
