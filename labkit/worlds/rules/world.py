"""A world with no data and no agents."""

from labkit.base.validation import Strict
from labkit.schema.rules import Script
from labkit.standin.rules import follow
from labkit.worlds import World

WORLD = World(
    data=Strict, reading=Script, build=lambda lang, data: None, skills=(follow,), routes=lambda kit: ()
)
