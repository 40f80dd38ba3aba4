"""The research world's parts."""

from labkit.schema.model import ModelReply, ModelRequest
from labkit.standin.prompts import missing_names
from labkit.world import Context, World
from labkit.worlds.research import outline_skill, writing_skill
from labkit.worlds.research.corpus import Data
from labkit.worlds.research.faults import FAULTS
from labkit.worlds.research.prompt_contents import PromptContents, Script
from labkit.worlds.research.routes import ROUTES
from labkit.worlds.research.search import SETTINGS, search_agent
from labkit.worlds.research.state import Research


def _report(request: ModelRequest, ctx: Context[Research]) -> ModelReply | None:
    """Tells the three kinds of call apart, by what the thread holds and by the keys that a prompt names."""
    prompt = PromptContents(request, ctx)
    is_outline = not missing_names(prompt.told, outline_skill.KEYS)
    if prompt.run.written and (not is_outline or not missing_names(prompt.told, ["content"])):
        return writing_skill.edit(prompt)
    is_writing = not missing_names(prompt.told, writing_skill.KEYS) and not (is_outline and prompt.in_run)
    if is_writing or (prompt.run.ticked and prompt.sections):
        return writing_skill.write(prompt)
    return outline_skill.outline(prompt) if is_outline or prompt.in_run else None


WORLD = World(
    data=Data,
    build=Research,
    agents=[search_agent],
    routes=ROUTES,
    script=Script,
    skills=[_report],
    model_faults=FAULTS,
    settings=SETTINGS,
    preload=[
        "labkit.research.host",
        "langgraph.graph",
        "langchain_core.prompt_values",
        "langchain_core.tracers.context",
        "langchain_core.tracers.run_collector",
        "langchain_core.tracers.stdout",
    ],
)
