"""How often the practice model gives the right sequence of types for requests that it has never seen.

The requests in held_out_requests.jsonl were written and labelled by a language model that had not seen the
lexicon. Never tune the rules on them: the figure would then mean nothing. So this prints no request.
"""

import json
from collections import defaultdict
from pathlib import Path

from labkit import clients
from labkit.server.kit import Kit

PROMPT = 'Split the message into JSON: {"tasks": [{"type": "it" or "meeting" or "other", "text": "..."}]}'


def measure() -> dict[str, list[bool]]:
    lines = Path(__file__).with_name("held_out_requests.jsonl").read_text(encoding="utf-8").splitlines()
    verdicts: dict[str, list[bool]] = defaultdict(list)
    with Kit() as kit, clients.llm(kit.url, kit.token) as llm:
        for request in map(json.loads, lines):
            reply = llm.chat.completions.create(
                model="practice",
                messages=[
                    {"role": "system", "content": PROMPT},
                    {"role": "user", "content": request["message"]},
                ],
            )
            types = [task["type"] for task in json.loads(reply.choices[0].message.content or "")["tasks"]]
            for group in ("all", request["lang"], f"{len(request['types'])} task(s)"):
                verdicts[group].append(types == request["types"])
    return verdicts


if __name__ == "__main__":
    for group, verdicts in sorted(measure().items()):
        print(f"{group:10} {sum(verdicts)}/{len(verdicts)}  {sum(verdicts) / len(verdicts):.1%}")
