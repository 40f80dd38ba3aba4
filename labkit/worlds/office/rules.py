"""What the offline model does outside a case: it knows the sample's rooms, floors, days and partners."""

from collections.abc import Iterator
from typing import Any

from labkit.worlds.office.state import SERVERS


def rules_of(sample: dict[str, Any]) -> Iterator[dict[str, Any]]:
    data, words = sample["data"], sample["model"]
    tools = [(server, tool) for server in SERVERS for tool in data[server]]
    for server, tool in tools:
        values = [*tool["answers"], *words["unknown"].get(tool["name"], [])]
        names = [f"{server}__{tool['name']}"]
        if server == SERVERS[0]:
            names += [tool["name"], *words["former"].get(tool["name"], [])]
        for value in values if server == SERVERS[0] else tool["answers"]:
            for name in names:
                yield {"when": value, "tool": name, "arguments": {tool["parameter"]: value}, "once": True}
    for _, tool in tools:
        for texts in tool["answers"].values():
            yield {"when": texts[0], "text": words["found"], "results": True}
    yield {"when": "ERROR:", "text": words["found"], "results": True}
    for partner in data["partners"]:
        yield {"when": [partner["keyword"], partner["description"]], "json": {"agent": partner["name"]}}
    yield {"when": [partner["description"] for partner in data["partners"]], "json": {"agent": None}}
    yield {"when": words["asked_for_note"], "text": words["note"]}
