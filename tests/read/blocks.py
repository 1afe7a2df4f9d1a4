"""A file's blocks, in a form that is short to compare."""

from read.samples import only


def blocks(folder, name, content):
    document = only(folder, name, content)
    return [(block.kind, block.level, document.text[block.start : block.end]) for block in document.blocks]


def headings_over(folder, name, content, words):
    document = only(folder, name, content)
    return document.block_at(document.text.index(words)).headings
