"""What another service said when it refused a request, whichever way it wraps its errors."""

import re
from typing import Any

from labkit.base import keys
from labkit.base.files import json_or_text

MAX_QUOTED = 500
_WRAPPERS = ("error", "message", "detail", "msg", "errors")
_MARKUP = re.compile(r"<(style|script)\b.*?(</\1>|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


def layers(said: Any) -> list[Any]:
    """An error from the outside in. A router such as OpenRouter has its own provider's in `metadata.raw`."""
    if isinstance(said, list):
        return layers(said[0]) if said else []
    if not isinstance(said, dict):
        return [said] if said else []
    inner = next((said[name] for name in _WRAPPERS if said.get(name)), None)
    raw = said["metadata"].get("raw") if isinstance(said.get("metadata"), dict) else None
    return [said, *layers(inner), *layers(json_or_text(raw) if isinstance(raw, str) else raw)]


def words_of(said: Any) -> str:
    """The error's sentences, short and without a key. With no sentence, the error itself."""
    found = [layer for layer in layers(said) if not isinstance(layer, dict)] or layers(said)[-1:]
    text = ": ".join(dict.fromkeys(str(layer)[: MAX_QUOTED * 10].rstrip(". ") for layer in found if layer))
    return quoted(_MARKUP.sub(" ", text) if text.lstrip().startswith("<") else text)


def quoted(text: str) -> str:
    # Hidden before it is cut, or the cut could leave half a key.
    return " ".join(keys.hide_echoes(text[: MAX_QUOTED * 10]).split())[:MAX_QUOTED].rstrip(".")
