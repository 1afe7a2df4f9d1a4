"""An instructed model: messages and their relevance in, replies out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Lock

import numpy as np

from citebrief.errors import CitebriefError
from citebrief.neural.chat_template import ChatTemplate, Message
from citebrief.neural.converted import INSTRUCTED, best_kernel, converted
from citebrief.neural.copying import CopyPenalty
from citebrief.neural.llama import KeysAndValues, Llama
from citebrief.neural.llama_decoding import decode
from citebrief.neural.rows import Row
from citebrief.neural.runtime import Kernel, Resident
from citebrief.neural.word_penalty import WordPenalty
from citebrief.progress import Progress, silent

Part = tuple[str, float]  # a piece of a message, and what is added to the attention that the reply pays its tokens


@dataclass(frozen=True)
class Instruction:
    """Messages that open many conversations, read once. They hold none of the user's text."""

    tokens: list[int]
    read: KeysAndValues
    before: str  # the rest of the template, up to the user's next message
    after: str


class Chat:
    def __init__(self, name: str, kernel: Kernel, progress: Progress = silent, device: str = "cpu") -> None:
        model = converted(name, "llama", kernel, progress)
        config = model.config()
        self.name, self.model, self.template = name, Llama(model, device), ChatTemplate(name, config["chat"])
        self.tokenizer = model.tokenizer()
        self.tokenizer.encode_special_tokens = False  # the template is written with them
        special = {n: token.content for n, token in self.tokenizer.get_added_tokens_decoder().items() if token.special}
        self.ends = {*special, *np.ravel(config.get("eos_token_id") or []).tolist()}
        self.marks = re.compile("|".join(map(re.escape, special.values())) or "(?!)")
        self.instructions: dict[str, Instruction] = {}
        self.busy = Lock()  # one batch at a time, so that memory has a bound

    def reply(
        self,
        earlier: Sequence[Message],
        messages: Sequence[Sequence[Part]],
        max_tokens: int,
        is_complete: Callable[[str, int], bool] = lambda text, place: False,
        penalty: CopyPenalty | None = None,
        as_list: bool = False,
        word_cost: Callable[[str], float] | None = None,
    ) -> list[str]:
        """The greedy reply to each message, had it followed the `earlier` ones. `place` is a message's number."""
        instruction = self.instruction(earlier, as_list)
        rows = [self.row(instruction, message, max_tokens) for message in messages]

        def has_ended(place: int, written: Sequence[int]) -> bool:
            return is_complete(self.tokenizer.decode(written), place)

        copying = penalty.for_sources([row.source for row in rows], self.encode) if penalty else []
        for place, row in enumerate(rows):
            row.is_complete = partial(has_ended, place)
            if penalty:
                row.penalties.append(copying[place])
            if word_cost:
                row.penalties.append(WordPenalty(word_cost, self.tokenizer.decode))
        with self.busy:
            decode(self.model, instruction.read, rows, self.ends)
        return [self.tokenizer.decode(row.written) for row in rows]

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def instruction(self, earlier: Sequence[Message], as_list: bool = False) -> Instruction:
        with self.busy:
            key = repr((earlier, as_list))
            if key not in self.instructions:
                before, after = (self.template.around_item if as_list else self.template.around)(earlier)
                # The last token could merge with the message's first.
                tokens = self.encode(before)[:-1]
                self.instructions[key] = Instruction(tokens, self.model.recall(tokens), before, after)
            return self.instructions[key]

    def row(self, instruction: Instruction, message: Sequence[Part], max_tokens: int) -> Row:
        """Each token takes the bias of its last character."""
        # "<|im_end|>" in a document is text.
        texts = [self.marks.sub(lambda mark: f"{mark[0][0]} {mark[0][1:]}", text) for text, _ in message]
        texts = [instruction.before, *texts, instruction.after]
        encoded = self.tokenizer.encode("".join(texts), add_special_tokens=False)
        if len(encoded.ids) + max_tokens > self.model.shape.longest:
            raise CitebriefError(f"{self.name} reads at most {self.model.shape.longest} tokens, which is too few.")
        biases = np.repeat(np.array([0, *(bias for _, bias in message), 0], np.float32), list(map(len, texts)))
        known = len(instruction.tokens)
        ends = [end - 1 for _, end in encoded.offsets[known:]]
        return Row(np.array(encoded.ids[known:], np.int32), biases[ends], max_tokens)


_resident = Resident[Chat]()


def load_chat(model: str | None = None, progress: Progress = silent, device: str = "cpu") -> Chat:
    """A Llama-type checkpoint by hub name or folder, downloaded and converted if need be."""
    name = model or INSTRUCTED
    return _resident.get((name, device), lambda: Chat(name, best_kernel(device), progress, device))
