"""The research desk of Lab 6: search, and the threads and runs on which a student's graph is served."""

from pathlib import Path

from labkit.base.i18n import Messages

i18n = Messages(Path(__file__).with_name("messages"))
