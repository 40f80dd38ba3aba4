"""What was typed into widgets. It stays with the kernel's server, so running a cell again loses none of it."""

from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from labkit.base import i18n
from labkit.base.i18n import Lang
from labkit.display.widgets.samples import Sample
from labkit.server.server import Server


@dataclass(frozen=True)
class Edit:
    """A request whose body was changed in the playground, with the switches that it had."""

    sample: Sample
    text: str
    webhook: str | None
    faults: dict[str, str]


@dataclass
class Drafts:
    edits: dict[str, Edit] = field(default_factory=dict)  # by the sample's key
    message: str = ""  # in the chat box, not sent yet
    sent: list[str] = field(default_factory=list)  # the latest first

    def set_aside(self, sample: Sample, lang: Lang) -> None:
        """Make a sample's edit a request of its own, so that the sample is as it came."""
        edit = self.edits.pop(sample.key)
        number = 1 + max((one.sample.copy for one in self.edits.values()), default=0)
        copy = replace(
            sample, name=i18n.text("widgets.copy", lang, number=number, name=sample.name), copy=number
        )
        self.edits[copy.key] = replace(edit, sample=copy)


_drafts: WeakKeyDictionary[Server, Drafts] = WeakKeyDictionary()


def drafts_of(server: Server) -> Drafts:
    return _drafts.setdefault(server, Drafts())
