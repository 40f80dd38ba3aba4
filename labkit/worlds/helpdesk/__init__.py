"""The company helpdesk of Labs 0-3: an IT agent, a meeting agent, an FAQ and tickets."""

from pathlib import Path

from labkit.base.i18n import Messages

i18n = Messages(Path(__file__).with_name("messages"))
