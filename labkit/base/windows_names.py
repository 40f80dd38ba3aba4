"""The names that Windows allows a file. They hold on every system, so that a folder can move between them."""

import re

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]')
# A device's name stays one with any extension.
_DEVICE = re.compile(
    r"^(?:con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *(?:\.|\Z))", re.IGNORECASE
)


def allowed(name: str) -> str:
    """One file's or folder's name, changed only where it must be."""
    return _DEVICE.sub(r"\g<0>_", _FORBIDDEN.sub("_", name).rstrip(" .")) or "_"


def is_allowed(name: str) -> bool:
    return allowed(name) == name
