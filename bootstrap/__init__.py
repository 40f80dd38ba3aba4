"""What start.py does before it runs a command. It has only the standard library."""

import sys


class StartError(Exception):
    """A problem that the user can fix; the message says how."""


def say(message: str) -> None:
    """Write to stderr, which leaves stdout to the command."""
    print(f"start.py: {message}", file=sys.stderr, flush=True)
