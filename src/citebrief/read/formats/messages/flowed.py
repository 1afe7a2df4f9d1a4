"""Text sent as format=flowed (RFC 3676), in which a space at a line's end means that the line goes on."""


def unflowed(text: str, deletes_space: bool) -> str:
    """A line for each paragraph. A ">" that quotes nothing keeps the space that the sender put before it."""
    parts: list[str] = []
    open_depth = None
    for line in text.replace("\r\n", "\n").split("\n"):
        words = line.lstrip(">")
        depth = len(line) - len(words)
        words = words.removeprefix(" ")
        is_signature = words == "-- "
        if depth != open_depth or is_signature:
            parts.append(f"\n{'>' * depth}{' ' if depth or words.startswith('>') else ''}")
        flows = words.endswith(" ") and not is_signature
        parts.append(words[:-1] if flows and deletes_space else words)
        open_depth = depth if flows else None
    return "".join(parts)
