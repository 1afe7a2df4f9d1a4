"""Files to documents: find them, read each format, and name whatever could not be read."""

from citebrief.read.folders import discover
from citebrief.read.model import Columns, Listing, Reading, SourceFile
from citebrief.read.readers import read_file, reader_signature
from citebrief.read.workers.remote import read_files

__all__ = ["Columns", "Listing", "Reading", "SourceFile", "discover", "read_file", "read_files", "reader_signature"]
