"""A file for each format. Each has `read(content)`, which yields documents and what it skipped."""
