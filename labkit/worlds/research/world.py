"""The research world, as the server sees it."""

from labkit.schema.model import ModelReply, ModelRequest
from labkit.server.context import Scene
from labkit.standin.prompts import missing_names
from labkit.worlds import World
from labkit.worlds.research import outline_skill, writing_skill
from labkit.worlds.research.corpus import Data
from labkit.worlds.research.faults import FAULTS
from labkit.worlds.research.prompt_contents import PromptContents, Script
from labkit.worlds.research.routes import routes
from labkit.worlds.research.search import search_agent
from labkit.worlds.research.state import Research


def _report(chat: ModelRequest, scene: Scene) -> ModelReply | None:
    """Tells the three kinds of call apart, by what the thread holds and by the keys that a prompt names."""
    seen = PromptContents(chat, scene)
    is_outline = not missing_names(seen.told, outline_skill.KEYS)
    if seen.run.written and (not is_outline or not missing_names(seen.told, ["content"])):
        return writing_skill.edit(seen)
    is_writing = not missing_names(seen.told, writing_skill.KEYS) and not (is_outline and seen.in_run)
    if is_writing or (seen.run.ticked and seen.sections):
        return writing_skill.write(seen)
    return outline_skill.outline(seen) if is_outline or seen.in_run else None


WORLD = World(
    data=Data,
    reading=Script,
    build=Research,
    skills=(_report,),
    routes=routes,
    agents={"search-agent": search_agent},
    model_faults=FAULTS,
    preload=("labkit.research.host", "langgraph.graph"),
)
