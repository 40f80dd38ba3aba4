- name: the tools are a fixed list
  exercise: discover
  replace: {"    return tools": "    return [MARCH_TOOL]"}
  caught_by: A tool with a new name is found and called
  says: reply has none of

- name: every result is marked as an error
  exercise: discover
  replace: {" if result.is_error else text": ""}
  caught_by: A tool with a new name is found and called
  says: reply must not have

- name: the descriptions are left out
  exercise: discover
  replace: {'"description": tool.description, ': ""}
  caught_by: The model gets each description and schema
  says: tools lacks

- name: the schemas are left out
  exercise: discover
  replace: {"tool.input_schema": '{"type": "object", "properties": {}}'}
  caught_by: The model gets each description and schema
  says: tools lacks

- name: only two pages are read
  exercise: discover
  replace: {"while True:": "for _ in range(2):"}
  caught_by: A tool on the last page is offered too
  says: reply lacks

- name: the list is kept between requests
  exercise: discover
  append: |
    fresh, kept = list_tools, []
    async def list_tools(client):
        kept[:] = kept or await fresh(client)
        return kept
  caught_by: Every request asks the server
  says: reply has none of

- name: only the first block is read
  exercise: discover
  replace: {"in result.content)": "in result.content[:1])"}
  caught_by: Every block of a result reaches the model
  says: reply lacks

- name: is_error is ignored
  exercise: discover
  replace: {'f"ERROR: {text}" if result.is_error else text': text}
  caught_by: The model reads a tool's error and corrects itself
  says: reply lacks

- name: the tool's own words are dropped from an error
  exercise: discover
  replace: {'f"ERROR: {text}"': '"ERROR: it failed"'}
  caught_by: The model reads a tool's error and corrects itself
  says: reply lacks

- name: MCPError is not caught
  exercise: discover
  replace: {"except MCPError": "except KeyError"}
  caught_by: A tool that does not exist is no crash
  says: Unknown tool

- name: count has no type
  exercise: publish
  replace: {"count: int": "count"}
  caught_by: Both tools describe themselves
  says: tools.take_stock.types

- name: a tool has no docstring
  exercise: publish
  replace: {'"""«Says how much of an office supply is left.|사무용품이 얼마나 남았는지 알려 줍니다.»"""': ""}
  caught_by: Both tools describe themselves
  says: undescribed

- name: the query has the wrong key
  exercise: publish
  replace: {'"/stock", params={"item": item}': '"/stock", params={"name": item}'}
  caught_by: The stock is counted
  says: is_error = true

- name: the stock is taken twice
  exercise: publish
  replace: {"    return for_outsiders(lab.http.post(": "    lab.http.post(\"/stock/take\", json={\"item\": item, \"count\": count})\n    return for_outsiders(lab.http.post("}
  caught_by: What is taken is gone
  says: data.left

- name: the service's row is passed on whole
  exercise: publish
  replace: {'"left", "unit")': '"left", "unit", "cost")'}
  caught_by: The cost never leaves
  says: text must not have

- name: a refusal is returned as a success
  exercise: publish
  replace: {'raise ToolError(response.json()["error"])': "return response.json()"}
  caught_by: An unknown item is an error that helps
  says: is_error = false

- name: a refusal is an ordinary exception
  exercise: publish
  replace: {'ToolError(response': "ValueError(response"}
  caught_by: An unknown item is an error that helps
  says: text lacks

- name: only a 404 is a refusal
  exercise: publish
  replace: {"response.is_error": "response.status_code == 404"}
  caught_by: Too many is an error that says what is left
  says: text has none of

- name: a count of 0 is let through
  exercise: publish
  replace: {"count < 1": "count < 0"}
  caught_by: A count below 1 changes nothing
  says: is_error = false

- name: taking is marked read-only
  exercise: publish
  replace: {"@server.tool()": "@server.tool(annotations=ToolAnnotations(read_only_hint=True))"}
  caught_by: Only counting is marked read-only
  says: tools.take_stock.read_only = true

- name: the model is not told the skills
  exercise: delegate
  replace: {" {' '.join(skill.description for skill in card.skills)}": ""}
  caught_by: The order goes to the agent whose card fits
  says: state = no-agent

- name: the order goes to everybody
  exercise: delegate
  replace: {"    task = await send(": "    for one in cards.values():\n        await send(one, body[\"message\"])\n    task = await send("}
  caught_by: The order goes to the agent whose card fits
  says: method must not have

- name: the task is asked for once
  exercise: delegate
  replace: {"while state_of": "if state_of"}
  caught_by: A slow task is followed to its end
  says: state = failed

- name: only the first artifact is read
  exercise: delegate
  replace: {"in task.artifacts)": "in task.artifacts[:1])"}
  caught_by: The reply has every artifact
  says: reply lacks

- name: a question counts as a failure
  exercise: delegate
  replace: {'elif state != "input-required":': "else:"}
  caught_by: A question goes back to the employee
  says: state = failed

- name: an answer opens a new task
  exercise: delegate
  replace: {'body["message"], body.get("task_id"))': 'body["message"])'}
  caught_by: Each answer continues the same task
  says: task_id =

- name: a failed order is sent again
  exercise: delegate
  replace: {'        state = "failed"': "        return await delegate(body, cards)"}
  caught_by: A failed task is reported and not sent again
  says: state = completed

- name: a failed task's artifacts are shown
  exercise: delegate
  replace: {'        state = "failed"': "        state, reply = \"failed\", reply + \" \".join(map(get_artifact_text, task.artifacts))"}
  caught_by: A failed task is reported and not sent again
  says: reply must not have

- name: a rejection keeps its own state
  exercise: delegate
  replace: {'state != "input-required"': 'state == "failed"'}
  caught_by: A rejected task has failed too
  says: state = rejected

- name: the model's name is trusted
  exercise: delegate
  replace: {'return cards.get((await ask_json(prompt, message)).get("agent"))': "name = (await ask_json(prompt, message))[\"agent\"]\n    return cards[name] if name else None"}
  caught_by: With no fitting agent nothing is sent
  says: KeyError

- name: the names get no prefix
  exercise: combine
  replace: {"{server}__{tool": "{tool"}
  caught_by: Both tools of one name can be called
  says: reply lacks

- name: every call goes to the last server
  exercise: combine
  replace: {"origins[name] = server,": "origins[name] = servers[-1],"}
  caught_by: A call goes to its own server alone
  says: "request to annex: method must not have"

- name: the own name is cut out of the offered one
  exercise: combine
  replace: {"= origins[name]": '= name.split("__", 1)'}
  caught_by: A name with dots and underscores finds its way back
  says: reply lacks

- name: the dots stay
  exercise: combine
  replace: {'.replace(".", "_")': ""}
  caught_by: A name with dots and underscores finds its way back
  says: status 500

- name: the servers are asked in turn
  exercise: combine
  replace: {"await asyncio.gather(*map(tools_of, servers), return_exceptions=True)": "[await tools_of(one) for one in servers]"}
  caught_by: The servers are asked at the same time
  says: in flight together = 1

- name: one server's failure ends the request
  exercise: combine
  replace: {", return_exceptions=True": ""}
  caught_by: One server is down and the other answers
  says: status 500

- name: the model is asked with no tools
  exercise: combine
  replace: {"if down == servers:": "if False:"}
  caught_by: With both down no model is called
  says: calls to model = 1

- name: the other server stands in
  exercise: combine
  replace:
    "return await run_tool(client, own_name, arguments)": "text = await run_tool(client, own_name, arguments)\n            return await run(\"building__\" + own_name, arguments) if \"ERROR\" in text and server == \"annex\" else text"
  caught_by: A server that goes down later is not replaced
  says: reply must not have

- name: an unknown name is tried on the first server
  exercise: combine
  replace: {"= origins[name]": "= origins.get(name, (servers[0], name))"}
  caught_by: A name that was not offered calls nothing
  says: params.name must not have
