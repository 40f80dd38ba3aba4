"""The world in which `labkit doctor` tries the server and the model."""

from labkit.world import Context, Data, World


def opening_hours(ctx: Context[Data]) -> str:
    """The hours in which the office is open."""
    return "09:00-17:00"


async def probe(ctx: Context[Data]) -> dict[str, list[str]]:
    reply = await ctx.ask(
        "Look it up before you answer.", "When does the office open?", tools=[opening_hours]
    )
    return {"tools_used": reply.tools_used}


WORLD = World(agents=[probe], rules=[{"tool": "opening_hours"}])
