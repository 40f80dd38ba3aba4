"""The loop inside each of the kit's agents: ask the model, run the tools that it picks, ask again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from labkit.base.files import json_or_text, to_json
from labkit.schema.model import ModelError
from labkit.schema.trace import Call
from labkit.server import gateway
from labkit.server.context import Scene

MAX_STEPS = 5


@dataclass(frozen=True)
class AgentTool:
    name: str
    description: str
    parameters: Mapping[str, str]  # text parameters, each with its description
    run: Callable[..., Any]

    def declaration(self) -> dict[str, Any]:
        properties = {name: {"type": "string", "description": text} for name, text in self.parameters.items()}
        parameters = {"type": "object", "properties": properties, "required": list(properties)}
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}


async def ask(scene: Scene, agent: Call, messages: Sequence[Any], **options: Any) -> dict[str, Any]:
    """One model call on an agent's behalf; gives the assistant's message."""
    body = {"model": scene.model.name, "messages": list(messages), **options}
    reply = await gateway.complete(scene, body, agent)
    if reply.status != 200:
        raise ModelError(reply.status, reply.body["error"]["message"])
    message: dict[str, Any] = reply.body["choices"][0]["message"]
    return message


async def run_tools(
    scene: Scene, agent: Call, system: str, question: str, tools: Sequence[AgentTool]
) -> tuple[str, list[str]]:
    """The model's last words (none if it never stops calling), and the tools that it used."""
    by_name = {tool.name: tool for tool in tools}
    declared = [tool.declaration() for tool in tools]
    messages: list[Any] = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    used: list[str] = []
    for _ in range(MAX_STEPS):
        message = await ask(scene, agent, messages, tools=declared)
        if not message.get("tool_calls"):
            return message["content"] or "", list(dict.fromkeys(used))
        messages.append(message)
        for call in message["tool_calls"]:
            tool, arguments = (
                by_name.get(call["function"]["name"]),
                json_or_text(call["function"]["arguments"]),
            )
            if tool is None:
                result: Any = {"error": f"no such tool; use {', '.join(by_name)}"}
            elif not isinstance(arguments, dict) or not arguments.keys() >= tool.parameters.keys():
                result = {"error": f"give a JSON object with {', '.join(tool.parameters)}"}
            else:
                used.append(tool.name)
                result = tool.run(*(str(arguments[name]) for name in tool.parameters))
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": to_json(result)})
    return "", list(dict.fromkeys(used))
