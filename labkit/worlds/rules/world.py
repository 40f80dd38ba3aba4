"""Its labs may call the agents of the other built-in worlds."""

from labkit.world import World

WORLD = World(uses=["helpdesk", "shop", "research"])
