"""The helpdesk's parts."""

from labkit.world import World, route
from labkit.worlds.helpdesk.agent_skills import look_up, take_minutes
from labkit.worlds.helpdesk.agents import it_agent, meeting_agent
from labkit.worlds.helpdesk.data import Data, Helpdesk, faq, ticket
from labkit.worlds.helpdesk.script import Script
from labkit.worlds.helpdesk.split_skill import split
from labkit.worlds.helpdesk.supervise_skill import supervise

WORLD = World(
    data=Data,
    build=Helpdesk,
    agents=[it_agent, meeting_agent],
    routes=[route("GET /faq", faq), route("GET /tickets/{id}", ticket)],
    script=Script,
    skills=[look_up, supervise, take_minutes, split],
)
