"""A checkpoint's own chat template: messages in, the text that the model was trained on out."""

import json
from collections.abc import Mapping, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from citebrief.errors import CitebriefError

Message = Mapping[str, str]  # a role and its content
LEADS_TO = " =>"


def template_settings(name: str, folder: Path) -> dict[str, Any]:
    """The template and the tokens that it names, from wherever a checkpoint keeps them."""
    config, alone = folder / "tokenizer_config.json", folder / "chat_template.jinja"
    try:
        found = json.loads(config.read_text(encoding="utf-8")) if config.exists() else {}
    except ValueError as error:
        raise CitebriefError(f"{config} is damaged ({error}). Delete it and fetch it again.") from error
    template = alone.read_text(encoding="utf-8") if alone.exists() else found.get("chat_template")
    if isinstance(template, list):
        template = next((entry["template"] for entry in template if entry["name"] == "default"), None)
    if not template:
        raise CitebriefError(f"{name} has no chat template. Use a model that is tuned to follow instructions.")
    tokens = {key: found.get(key) or "" for key in ("bos_token", "eos_token")}
    return {"template": template} | {key: t["content"] if isinstance(t, dict) else t for key, t in tokens.items()}


class ChatTemplate:
    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        self.name, self.settings = name, settings

    def around(self, earlier: Sequence[Message]) -> tuple[str, str]:
        """What stands before and after the user's next message, up to the start of the reply."""

        def raise_exception(message: str) -> None:
            raise TemplateError(message)

        mark = "\ue000"
        # The template comes with the checkpoint, so it runs in a sandbox.
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        try:
            before, after = (
                environment.from_string(self.settings["template"])
                .render(
                    self.settings,
                    messages=[*earlier, {"role": "user", "content": mark}],
                    add_generation_prompt=True,
                    raise_exception=raise_exception,
                )
                .split(mark)
            )
        except (TemplateError, TypeError, ValueError) as error:
            raise CitebriefError(f"The chat template of {self.name} does not work here ({error}).") from error
        return before, after

    def around_item(self, earlier: Sequence[Message]) -> tuple[str, str]:
        """The same, with the examples as a list that the reply has begun. An item costs one token more than its text,
        where a turn of its own costs seven.
        """
        task, *examples = (message["content"] for message in earlier)
        items = [f"- {given}{LEADS_TO} {made}\n" for given, made in batched(examples, 2, strict=True)]
        return f"{task.join(self.around([]))}{''.join(items)}- ", LEADS_TO
