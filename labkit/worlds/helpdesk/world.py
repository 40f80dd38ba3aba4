"""The helpdesk, as the server sees it."""

from typing import TYPE_CHECKING, Any

from starlette.requests import Request
from starlette.routing import Route

from labkit.server.context import Scene
from labkit.server.endpoints import endpoint
from labkit.server.replies import Reply
from labkit.worlds import World
from labkit.worlds.helpdesk.agent_skills import look_up, take_minutes
from labkit.worlds.helpdesk.agents import it_agent, meeting_agent
from labkit.worlds.helpdesk.data import Data, Helpdesk, get_ticket, search_faq
from labkit.worlds.helpdesk.script import Script
from labkit.worlds.helpdesk.split_skill import split
from labkit.worlds.helpdesk.supervise_skill import supervise

if TYPE_CHECKING:
    from labkit.server.environment import Kit


async def _faq(scene: Scene, request: Request, body: Any) -> Reply:
    return search_faq(scene, request.query_params.get("q", ""))


async def _ticket(scene: Scene, request: Request, body: Any) -> Reply:
    return get_ticket(scene, request.path_params["id"], request.query_params.get("requester", ""))


def _routes(kit: "Kit") -> list[Route]:
    return [Route("/faq", endpoint(kit, _faq)), Route("/tickets/{id}", endpoint(kit, _ticket))]


WORLD = World(
    data=Data,
    reading=Script,
    build=Helpdesk,
    skills=(look_up, supervise, take_minutes, split),
    routes=_routes,
    agents={"it-agent": it_agent, "meeting-agent": meeting_agent},
)
