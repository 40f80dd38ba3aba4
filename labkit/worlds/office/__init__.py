"""Lab 7's world: an office whose landlord has MCP servers, and whose suppliers have A2A agents.

Its files import `mcp` and `a2a` at the top, so world.py imports them only when a call needs one.
"""
