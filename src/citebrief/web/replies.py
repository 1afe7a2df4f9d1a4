"""Replies as JSON."""

import json
from typing import Any

from fastapi import Response

from citebrief.web.live import Edition


def encoded(value: Any) -> str:
    """In ASCII, which holds even the lone surrogates of a damaged document."""
    return json.dumps(value, default=vars, separators=(",", ":"))


def reply(value: Any, edition: Edition | None = None, status: int = 200) -> Response:
    return Response(encoded(value), status, made_from(edition) if edition else None, "application/json")


def made_from(edition: Edition) -> dict[str, str]:
    """The header by which a client can tell, from the status, that the folder has changed since a reply."""
    return {"Citebrief-Fingerprint": edition.fingerprint}
