"""The online shop of Labs 4 and 5: products, orders, membership, a policy, and a worker for each side."""

from pathlib import Path

from labkit.base.i18n import Messages

i18n = Messages(Path(__file__).with_name("messages"))
