"""What a world's author imports. docs/authoring.md builds a world step by step."""

from labkit.world.context import Context
from labkit.world.definition import Data, World, mount, route
from labkit.world.functions import Text, tool
from labkit.world.replies import Refused, Reply, event_stream

__all__ = ["Context", "Data", "Refused", "Reply", "Text", "World", "event_stream", "mount", "route", "tool"]
