"""From the positioned lines of a PDF or a scan to blocks in reading order."""
