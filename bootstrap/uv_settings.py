"""uv installs several times faster than pip, but reads none of pip's settings. This hands them over."""

import ast
import os
import re

# pip's setting, and the variables from which uv reads the same. A list has spaces in both.
_VARIABLES = {
    "index-url": ["UV_INDEX_URL"],
    "extra-index-url": ["UV_EXTRA_INDEX_URL"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "constraint": ["UV_CONSTRAINT"],
    "proxy": ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"],
    "cert": ["SSL_CERT_FILE"],
    "client-cert": ["SSL_CLIENT_CERT"],
    "timeout": ["UV_HTTP_TIMEOUT"],
    "retries": ["UV_HTTP_RETRIES"],
}
_SYNONYMS = {"default-timeout": "timeout", "pypi-url": "index-url"}
_FLAGS = {"no-index": "--no-index", "no-cache-dir": "--no-cache"}
# These change neither what is installed nor where it comes from.
_HARMLESS = re.compile(
    r"disable-pip-version-check|user|no-input|no-color|quiet|verbose|progress-bar|cache-dir|(?:no-)?compile"
    r"|config-file|require-virtualenv|root-user-action|break-system-packages|no-warn-.*|prefer-binary"
)
_SECTIONS = ("global", "install", ":env:")  # a later one wins


def pip_settings(listed: str) -> dict[str, str]:
    """What applies to `pip install`, from the output of `pip config list`."""
    found = re.findall(r"^(\S+?)\.([\w-]+)=(['\"].*['\"])\s*$", listed, re.MULTILINE)
    settings = {
        _SYNONYMS.get(name, name): str(ast.literal_eval(value))
        for wanted in _SECTIONS
        for section, name, value in found
        if section == wanted and ast.literal_eval(value)
    }
    bundle = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
    return ({"cert": bundle} if bundle else {}) | settings


def for_uv(settings: dict[str, str]) -> tuple[list[str], dict[str, str]] | None:
    """uv's options and variables. None if it cannot follow a setting, and pip must install."""
    # Like pip, it is to take a version from whichever index has it, and to trust the system's certificates.
    options = ["--index-strategy=unsafe-best-match", "--system-certs"]
    variables: dict[str, str] = {}
    for name, value in settings.items():
        if name in _VARIABLES:
            # Variables, because another user can read a command's arguments, and an address may hold a password.
            variables |= dict.fromkeys(_VARIABLES[name], " ".join(value.split("\n")).strip())
        elif name == "find-links":
            variables["UV_FIND_LINKS"] = ",".join(value.split())
        elif name in _FLAGS:
            options += [_FLAGS[name]] if value.lower() in ("1", "true", "yes", "on", "y", "t") else []
        elif not _HARMLESS.fullmatch(name):
            return None
    return options, variables
