"""The research world, as the server sees it."""

from labkit.models.chat import Answer, Chat
from labkit.models.prompts import unnamed
from labkit.server.scene import Scene
from labkit.worlds import World
from labkit.worlds.research import outline_skill, writing_skill
from labkit.worlds.research.corpus import Data
from labkit.worlds.research.faults import FAULTS
from labkit.worlds.research.routes import routes
from labkit.worlds.research.search import search_agent
from labkit.worlds.research.seen import Reading, Seen
from labkit.worlds.research.state import Research


def _report(chat: Chat, scene: Scene) -> Answer | None:
    """Tells the three kinds of call apart, by what the thread holds and by the keys that a prompt names."""
    seen = Seen(chat, scene)
    is_outline = not unnamed(seen.told, outline_skill.KEYS)
    if seen.run.written and (not is_outline or not unnamed(seen.told, ["content"])):
        return writing_skill.edit(seen)
    is_writing = not unnamed(seen.told, writing_skill.KEYS) and not (is_outline and seen.in_run)
    if is_writing or (seen.run.ticked and seen.sections):
        return writing_skill.write(seen)
    return outline_skill.outline(seen) if is_outline or seen.in_run else None


WORLD = World(
    data=Data,
    reading=Reading,
    build=Research,
    skills=(_report,),
    routes=routes,
    agents={"search-agent": search_agent},
    model_faults=FAULTS,
    preload=("labkit.worlds.research.host", "langgraph.graph"),
)
