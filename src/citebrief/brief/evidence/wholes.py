"""A sentence with what it cannot stand without: its list, its code, its question, or the sentence before it."""

import re
from collections.abc import Sequence

from citebrief.brief.evidence.quotes import Quote, count_words
from citebrief.brief.evidence.sentences import SourceSentence, word_count
from citebrief.documents import Block
from citebrief.read.wrapping import ends_sentence

LONGEST_CHAIN = 2
LONG_LIST = 150  # words; beyond it, each item gives its first sentence alone
SHORT_ITEM = 12  # words; a shorter item says little outside its list
LONGEST_REPLY = 40  # words of a FAQ's answer that come with its question
MOST_ITEMS = 200
_CLAUSE = re.compile(r"\d+\.\d+")
_STEP = re.compile(r"\d{1,2}[.)] ")


def whole(sentence: SourceSentence, wants_steps: bool = False) -> list[Quote]:
    """In the document's order."""
    block, before = sentence.block, sentence.previous
    if _goes_on_from_code(sentence) and before:
        return whole(before, wants_steps)
    if block.kind == "code" and not _belongs_to_its_list(sentence, wants_steps):
        return [*([Quote([before])] if before and before.is_prose else []), *_listing(sentence)]
    if _belongs_to_its_list(sentence, wants_steps):
        first = _list_start(sentence)
        lead = sentence.siblings(first - 1)[-1:]
        return [Quote([s]) for s in lead if _introduces(s)] + _list(sentence, first)
    return [*_with_what_precedes(sentence), *_announced(sentence, wants_steps)]


def _with_what_precedes(sentence: SourceSentence) -> list[Quote]:
    asked = sentence.siblings(sentence.number - 1)[-1:]
    if asked and asked[0].block.kind == "heading" and asked[0].text.endswith(("?", "？")) and sentence.is_prose:
        reply = sentence.siblings(sentence.number)
        if not sentence.position or word_count(" ".join(s.text for s in reply)) <= LONGEST_REPLY:
            last = max(sentence.position, word_count(reply[0].text) < 4)  # "No." goes on to say why
            return [Quote([asked[0], reply[0]]), *(Quote([s]) for s in reply[1 : last + 1])]
    chain = [sentence]
    while len(chain) <= (1 if sentence.block.kind == "turn" else LONGEST_CHAIN) and chain[0].antecedent:
        chain.insert(0, chain[0].antecedent)
    if term := chain[0].defined_term:
        chain.insert(0, term)
    return [Quote([s], is_detached=s is chain[0] and s.language == "en") for s in chain]


def _announced(sentence: SourceSentence, wants_steps: bool) -> list[Quote]:
    """The list, listing, table or quotation that a sentence leads into."""
    following = sentence.following
    if not following or following.number == sentence.number or following.block.kind == "heading":
        return []
    kind, leads = following.block.kind, sentence.text.endswith((":", "："))
    if kind == "code" and sentence.is_prose and (leads or wants_steps or not ends_sentence(sentence.text)):
        return _listing(following)
    is_inner = kind == "item" and following.block.level > sentence.block.level and not _CLAUSE.match(following.text)
    if is_inner and (_introduces(sentence) or (wants_steps and _STEP.match(following.text))):
        return _list(following, following.number)
    if kind == "row" and leads:
        return [Quote([row]) for row in table_of(following)]
    return [Quote([following])] if leads and sentence.is_prose else []


def _listing(code: SourceSentence) -> list[Quote]:
    """With the rest of a sentence that it interrupts."""
    after = code.following
    return [
        Quote([code]),
        *([Quote([after])] if after and _goes_on_from_code(after) and ends_sentence(after.text) else []),
    ]


def _goes_on_from_code(sentence: SourceSentence) -> bool:
    before = sentence.previous
    lead = before.previous if before and before.block.kind == "code" else None
    return bool(
        lead and lead.is_prose and not ends_sentence(lead.text) and sentence.is_prose and sentence.text[0].islower()
    )


def table_of(row: SourceSentence) -> list[SourceSentence]:
    """The rows next to this one that have the same columns."""
    blocks, first, last = row.source.blocks, row.number, row.number

    def belongs(number: int) -> bool:
        return (
            0 <= number < len(blocks) and blocks[number].kind == "row" and blocks[number].columns == row.block.columns
        )

    while belongs(first - 1):
        first -= 1
    while belongs(last + 1):
        last += 1
    return [sentence for number in range(first, last + 1) for sentence in row.siblings(number)]


def _introduces(sentence: SourceSentence) -> bool:
    is_open = sentence.text.endswith((":", "：")) or not ends_sentence(sentence.text) or "following" in sentence.text
    return sentence.is_prose and is_open


def _belongs_to_its_list(sentence: SourceSentence, wants_steps: bool) -> bool:
    """A step, or a short item. A contract's clause and a long definition stand alone."""
    block = sentence.block
    if not block.level or block.kind in ("heading", "row"):
        return False
    item = sentence.siblings(_item_of(sentence.source.blocks, sentence.number))
    if not item or _CLAUSE.match(item[0].text) or item[0].text.startswith(("☐", "☒")):
        return False
    is_step = wants_steps and bool(_STEP.match(item[0].text))
    is_short = block.kind == "item" and word_count(" ".join(s.text for s in item)) < SHORT_ITEM
    lead = sentence.siblings(_list_start(sentence) - 1)[-1:]
    return is_step or (
        is_short and not _STEP.match(item[0].text) and all(s.block.kind == "heading" or _introduces(s) for s in lead)
    )


def _item_of(blocks: Sequence[Block], number: int) -> int:
    while number and blocks[number].kind != "item" and _is_inside(blocks[number - 1], blocks[number].level):
        number -= 1
    return number


def _is_inside(block: Block, level: int) -> bool:
    return block.level >= level and block.kind != "heading"


def _list_start(sentence: SourceSentence) -> int:
    blocks, first = sentence.source.blocks, sentence.number
    while first and sentence.number - first < MOST_ITEMS and _is_inside(blocks[first - 1], sentence.block.level):
        first -= 1
    return first


def _list(member: SourceSentence, first: int) -> list[Quote]:
    """Every item from the block `first` on. Those of a long list are cut to their openings, and keep their code."""
    blocks, level, last = member.source.blocks, member.source.blocks[first].level, first
    while last < min(len(blocks), first + MOST_ITEMS) and _is_inside(blocks[last], level):
        last += 1
    parts = list(filter(None, map(member.siblings, range(first, last))))
    quotes = [Quote(sentences, in_list=True) for sentences in parts]
    if count_words(quotes) <= LONG_LIST:
        return quotes
    is_steps = bool(_STEP.match(parts[0][0].text))
    kept = [
        s
        for s in parts
        if (s[0].block.kind, s[0].block.level) == ("item", level) or (is_steps and s[0].block.kind in ("item", "code"))
    ]
    return [Quote(sentences[:1], in_list=True) for sentences in kept]
