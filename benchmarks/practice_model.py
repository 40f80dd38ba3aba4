"""How often the practice model gives the right sequence of types for long requests that it has never seen.

The requests in held_out_requests.jsonl were written and labelled by a language model that had not seen the
lexicon. Never tune the rules on them: the figure would then mean nothing. So this prints no request.
"""

import json
from collections import Counter, defaultdict
from pathlib import Path

from labkit.runner.targets import served
from labkit.server import clients
from labkit.server.environment import Environment
from labkit.standin.declining import has_declined

PROMPT = 'Split the message into JSON: {"tasks": [{"type": "it" or "meeting" or "other", "text": "..."}]}'


def measure() -> dict[str, Counter[str]]:
    lines = Path(__file__).with_name("held_out_requests.jsonl").read_text(encoding="utf-8").splitlines()
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    with served(Environment()) as target, clients.llm(target.server.url, target.token) as llm:
        for request in map(json.loads, lines):
            reply = llm.chat.completions.create(
                model="practice",
                messages=[
                    {"role": "system", "content": PROMPT},
                    {"role": "user", "content": request["message"]},
                ],
            )
            tasks = json.loads(reply.choices[0].message.content or "")["tasks"]
            types = [task["type"] for task in tasks if not has_declined(task["text"])]
            if len(types) < len(tasks):
                remaining = iter(request["types"])
                verdict = "declined" if all(one in remaining for one in types) else "wrong"
            else:
                verdict = "right" if types == request["types"] else "wrong"
            for group in ("all", request["lang"], f"{len(request['types'])} task(s)"):
                verdicts[group][verdict] += 1
    return verdicts


if __name__ == "__main__":
    for group, counts in sorted(measure().items()):
        print(f"{group:10}", *(f"{name} {counts[name]:3}" for name in ("right", "declined", "wrong")))
