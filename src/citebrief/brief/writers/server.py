"""The user's own OpenAI-compatible server as the writer: llama.cpp, Ollama or vLLM."""

import http.client
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from urllib.parse import urlsplit

from citebrief.brief.writers.excerpts import Excerpt
from citebrief.brief.writers.prompts import ANSWER_TOKENS, ANSWERING, SUMMARIZING, SUMMARY_TOKENS, message
from citebrief.errors import CitebriefError
from citebrief.neural.chat_template import Message
from citebrief.strings import printable

KEY_VARIABLE = "CITEBRIEF_API_KEY"
TIMEOUT = 120.0  # seconds of silence: a server may have to load its model first
LONGEST_REPLY = 2**20  # bytes
THINKING_TOKENS = 1024  # some models reason before they answer


class ServerDrafter:
    """Talks to that address alone: it follows no redirect, and uses no proxy."""

    def __init__(self, url: str, model: str | None) -> None:
        try:
            self.url = urlsplit(url)
            self.port = self.url.port
        except ValueError as error:
            raise CitebriefError("The server's URL is not valid. It looks like http://localhost:8080/v1.") from error
        if self.url.scheme not in ("http", "https") or not self.url.hostname:
            raise CitebriefError("The server's URL must be http or https, as in http://localhost:8080/v1.")
        if "@" in self.url.netloc:
            raise CitebriefError(
                f"Leave the user and password out of the server's URL, and put a key in {KEY_VARIABLE}."
            )
        self.model, self.key = model, os.environ.get(KEY_VARIABLE, "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise CitebriefError(f"{KEY_VARIABLE} has a character that no key has.")
        self.address = f"{self.url.scheme}://{self.url.netloc}"
        base = self.url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.path = f"{base}/chat/completions{'?' * bool(self.url.query)}{self.url.query}"

    def answer(self, question: str, excerpt: Excerpt) -> list[str]:
        return [self.reply(ANSWERING, prompt(excerpt, question), ANSWER_TOKENS)]

    def restate(self, excerpt: Excerpt) -> Iterator[str]:
        yield from self.summarize(None, [excerpt])

    def summarize(self, question: str | None, excerpts: Sequence[Excerpt]) -> list[str]:
        """A server's attention is out of reach, so it is told the question."""
        focus = f"\nKeep to what bears on this: {question}" if question else ""
        return [self.reply(SUMMARIZING, prompt(excerpt) + focus, SUMMARY_TOKENS) for excerpt in excerpts]

    def reply(self, earlier: Sequence[Message], text: str, max_tokens: int) -> str:
        request = {"messages": [*earlier, {"role": "user", "content": text}], "temperature": 0}
        request |= {"max_tokens": max_tokens + THINKING_TOKENS} | ({"model": self.model} if self.model else {})
        status, body = self.post(json.dumps(request).encode())
        if status != http.HTTPStatus.OK:
            raise self.failure(f"answered with status {status}", body, advice(status, self.model))
        try:
            content = json.loads(body)["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError) as error:
            raise self.failure("sent no chat completion", body, "Check that the URL is its OpenAI API.") from error
        if not isinstance(content, str) or not (content := content.rpartition("</think>")[2].strip()):
            raise self.failure("sent an empty reply", "", "Check that its model is one for chat.")
        return content

    def post(self, body: bytes) -> tuple[int, str]:
        connect = http.client.HTTPSConnection if self.url.scheme == "https" else http.client.HTTPConnection
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self.key}"} if self.key else {})
        try:
            with closing(connect(self.url.netloc, timeout=TIMEOUT)) as connection:
                connection.request("POST", self.path, body, headers)
                response = connection.getresponse()
                return response.status, response.read(LONGEST_REPLY).decode(errors="replace")
        except TimeoutError:
            raise self.failure(f"did not answer in {TIMEOUT:g} seconds", "", "Try again, or a smaller model.") from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise self.failure("could not be reached", str(error), "Check that it is running.") from None

    def failure(self, what: str, detail: str, advice: str) -> CitebriefError:
        """Servers echo a wrong key."""
        detail = printable(detail.replace(self.key, "[key]") if self.key else detail).strip()[:200]
        return CitebriefError(f"The server at {self.address} {what}{f' ({detail})' if detail else ''}. {advice}")


def prompt(excerpt: Excerpt, question: str | None = None) -> str:
    return "".join(text for text, _ in message(excerpt, excerpt.relevance, question))


def advice(status: int, model: str | None) -> str:
    if 300 <= status < 400:
        return "A redirect is never followed: give the final URL."
    if status in (401, 403):
        return f"Check the key in {KEY_VARIABLE}."
    if status < 500:
        return "Check the URL and --server-model." if model else "Check the URL, and name a model with --server-model."
    return "See its log."
