"""Run the frameworks' supervisors with their tracing pointed at a collector here, and print what reached it."""

import json
import os
import sys

from starlette.responses import JSONResponse

from grader.authoring.trials import Trials
from labkit.server.listener import Listener

received, outside = set(), []


async def collect(scope, receive, send):
    received.add(scope["path"].split("/")[1])
    await JSONResponse({})(scope, receive, send)


def stay_here(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", b"127.0.0.1"):
        outside.append(str(arguments[0]))
        raise OSError("not on loopback")


sys.addaudithook(stay_here)
url = f"http://127.0.0.1:{Listener(collect).port}"
for name in [name for name in os.environ if "TRACING" in name]:  # an earlier test's `Lab` has set some
    del os.environ[name]
os.environ |= {
    "LANGSMITH_ENDPOINT": f"{url}/langsmith",
    "LANGSMITH_API_KEY": "made-up",
    "LANGSMITH_TRACING": "true",
}

import agents  # noqa: E402
from langchain_core.tracers.langchain import wait_for_all_tracers  # noqa: E402

agents.tracing.processors.default_exporter().endpoint = f"{url}/openai"
if sys.argv[1] == "unguarded":
    sys.modules["labkit.server.clients"].stop_tracing = lambda: None

trials, names, replies = Trials.shipped("lab02", "en"), {}, []
for cell in trials.notebook().cells:
    if cell.cell_type == "code" and not cell.metadata.get("tags") and not cell.id.endswith("-check"):
        exec(cell.source, names)
for solution in trials.all_solutions.values():
    if solution.needs:
        exec(solution.answers["supervise"], names)
        replies.append(names["lab"].call("my-supervisor", names["REQUEST"]).response["calls"])
agents.tracing.get_trace_provider().shutdown()
wait_for_all_tracers()
print(json.dumps({"calls": replies, "received": sorted(received), "outside": outside}))
