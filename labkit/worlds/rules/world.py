"""A world with no data and no agents."""

from labkit.formats import Strict
from labkit.worlds import World
from labkit.worlds.rules.reading import Reading
from labkit.worlds.rules.skill import follow

WORLD = World(
    data=Strict, reading=Reading, build=lambda lang, data: None, skills=(follow,), routes=lambda kit: ()
)
