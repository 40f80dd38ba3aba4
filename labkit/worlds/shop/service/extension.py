"""What the service adds to the shop's world."""

from dataclasses import replace

from labkit.worlds import World
from labkit.worlds.shop.service import ledger
from labkit.worlds.shop.service.chat_skill import converse
from labkit.worlds.shop.service.intents import Script
from labkit.worlds.shop.service.request_agent import handle_request, request_agent
from labkit.worlds.shop.service.routes import routes
from labkit.worlds.shop.service.sync_points import once_announced


def with_service(shop: World) -> World:
    agents = {**shop.agents, "request-agent": request_agent}
    return replace(
        shop,
        data=ledger.Data,
        reading=Script,
        build=ledger.open_with_ledger,
        skills=(handle_request, converse, *shop.skills),
        routes=lambda kit: [*shop.routes(kit), *routes(kit)],
        agents={name: once_announced(agent) for name, agent in agents.items()},
    )
