"""One table model for every format, and the records of sheets and CSV files."""
