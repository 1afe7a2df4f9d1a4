"""A reader for each kind of workbook. Each gives `Sheet`s."""
