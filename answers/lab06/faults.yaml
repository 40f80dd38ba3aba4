- name: a constant outline
  exercise: propose
  replace:
    'ask_json(OUTLINE_PROMPT, {"request": state["request"], "sources": state["sources"]})': '{"sections": [{"title": "Introduction", "description": "-"}]}'
  caught_by: The model sees the request and the sources
  says: calls to model = 0
- name: sources left out of the prompt
  exercise: propose
  replace: {', "sources": state["sources"]': ""}
  caught_by: The model sees the request and the sources
  says: «No source's text|자료의 본문이 없습니다»
- name: sections taken to be an object
  exercise: propose
  replace: {"found.values() if isinstance(found, dict) else found": "found.values()"}
  caught_by: Sections come as a list
  says: "'list' object has no attribute"
- name: sections taken to be a list
  exercise: propose
  replace: {"found.values() if isinstance(found, dict) else found": found}
  caught_by: Sections come as an object
  says: TypeError
- name: the model's approval kept
  exercise: propose
  replace: {'item["description"], "approved": False': 'item["description"], "approved": item.get("approved", False)'}
  caught_by: The model cannot approve its own outline
  says: approved = true (expected false)
- name: a model call above the interrupt
  exercise: propose
  replace: {'interrupt(state["proposal"])': 'interrupt(propose_node(state)["proposal"])'}
  caught_by: A resume repeats nothing
  says: calls to model = 1 (expected 0)
- name: a checkpointer in memory
  exercise: propose
  replace: {"checkpointer=checkpointer": "checkpointer=MEMORY"}
  append: |
    from langgraph.checkpoint.memory import InMemorySaver
    MEMORY = InMemorySaver()
  caught_by: A waiting thread survives a restart
  says: next = []
- name: the proposal in a global variable
  exercise: propose
  replace:
    'return {"proposal": proposal,': 'return LATEST.update(proposal) or {"proposal": proposal,'
    'interrupt(state["proposal"])': 'interrupt(state["proposal"]), "proposal": LATEST'
  append: LATEST = {}
  caught_by: Two threads never mix
  says: proposal.sections.section2.title
- name: no way to the node that interrupts
  exercise: propose
  replace: {after_propose: "lambda state: END"}
  caught_by: A request ends at a proposal that waits
  says: 'step 3: next = [] (expected ["process_feedback_node"])'
- name: an interrupt with no outline
  exercise: propose
  replace: {after_propose: 'lambda state: "process_feedback_node"'}
  caught_by: No outline means no interrupt
  says: (expected null)
- name: the model's titles cut down to the request's
  exercise: propose
  replace: {'item["title"]': 'item["title"].split(" [")[0]'}
  caught_by: The outline is the model's
  says: section1.title
- name: a constant description
  exercise: propose
  replace: {'item["description"]': '"-"'}
  caught_by: The outline is the model's
  says: section4.description
- name: never more than three sections
  exercise: propose
  replace: {"else found, 1)": "else found[:3], 1)"}
  caught_by: The outline is the model's
  says: section4.title
- name: an object's sections sorted by the model's keys
  exercise: propose
  replace: {"found.values() if": "map(found.get, sorted(found)) if"}
  caught_by: Sections come as an object
  says: section1.title
- name: the model's approval of the whole kept
  exercise: propose
  replace: {'sections, "approved": False': 'sections, "approved": answer.get("approved", False)'}
  caught_by: The model cannot approve its own outline
  says: values.proposal.approved = true
- name: both messages every time
  exercise: propose
  replace: {'ASK_REVIEW if proposal["sections"] else NO_OUTLINE': ASK_REVIEW + NO_OUTLINE}
  caught_by: A request ends at a proposal that waits
  says: values.messages.-1.content
- name: the review's ticks thrown away
  exercise: propose
  replace: {'interrupt(state["proposal"])': '{**interrupt(state["proposal"]), "sections": {}}'}
  caught_by: A resume repeats nothing
  says: review.sections.section2.approved
- name: an empty list taken for an outline
  exercise: propose
  replace: {'answer.get("sections") or []': '(answer["sections"] or [{"title": "-", "description": "-"}]) if answer else []'}
  caught_by: No outline means no interrupt
  says: __interrupt__

- name: every section written
  exercise: approve
  replace: {'if ticks.get(key, {}).get("approved"):': "if True:"}
  caught_by: Exactly the ticked sections are written
  says: '["section1", "section2", "section3"]'
- name: the model's sections trusted
  exercise: approve
  replace: {"enumerate(outline)": "enumerate(drafts)", 'outline[key]["title"]': 'state["proposal"]["sections"][key]["title"]'}
  caught_by: The model writes an unapproved section
  says: '["section2", "section1", "section3"]'
- name: drafts matched by position
  exercise: approve
  replace: {'{draft.get("id"): draft for draft in found}': "dict(zip(outline, found))"}
  caught_by: The model writes an unapproved section
  says: sections.0.content has none of
- name: a second search
  exercise: approve
  replace: {'state["sources"]': 'search(state["request"])'}
  caught_by: Sections are written from the saved sources
  says: calls to search-agent = 1
- name: the review sets the outline
  exercise: approve
  replace: {'state["proposal"]["sections"].items()': ticks.items()}
  caught_by: The proposal sets the order and the keys
  says: section9
- name: a model call for nothing
  exercise: approve
  replace: {" if outline else {}": ""}
  caught_by: Nothing ticked costs nothing
  says: calls to model = 1 (expected 0)
- name: the source pasted in place of the model's text
  exercise: approve
  replace:
    'draft.get("content") or NOT_WRITTEN': 'next(one["text"] for one in state["sources"] if outline[key]["title"] in one["title"]) if draft else NOT_WRITTEN'
  caught_by: The text is the model's
  says: sections.0.content
- name: every source cited in place of the model's footer
  exercise: approve
  replace: {'draft.get("footer") or ""': 'str([one["id"] for one in state["sources"]])'}
  caught_by: The text is the model's
  says: sections.1.footer
- name: every section said to be unwritten
  exercise: approve
  replace: {'draft.get("content") or NOT_WRITTEN': 'draft.get("content", "") + NOT_WRITTEN'}
  caught_by: Exactly the ticked sections are written
  says: sections
- name: titles taken from the review
  exercise: approve
  replace: {'section["title"]': 'ticks[key]["title"]'}
  caught_by: Titles come from the saved proposal
  says: outline
- name: titles taken from the model
  exercise: approve
  replace: {'outline[key]["title"]': 'draft.get("title", outline[key]["title"])'}
  caught_by: Titles come from the saved proposal
  says: sections.*.title
- name: an answer taken to be complete
  exercise: approve
  replace: {"drafts.get(key, {})": "drafts[key] if drafts else {}"}
  caught_by: The model skips one section
  says: KeyError

- name: remarks left out of the prompt
  exercise: revise
  replace: {'"remarks": remarks, ': ""}
  caught_by: A second revision builds on the first
  says: «remarks are not in the prompt|검토 의견이 없어서»
- name: a revision from scratch
  exercise: revise
  replace: {'"current": state["proposal"]["sections"]': '"request": state["request"]'}
  caught_by: A second revision builds on the first
  says: has none of
- name: written without a second review
  exercise: revise
  replace: {'goto = "process_feedback_node"': 'goto = "write_node"'}
  caught_by: Ticks in a rejection approve nothing
  says: (expected [])
- name: an empty revision kept
  exercise: revise
  replace: {'revised if revised["sections"] else state["proposal"]': revised}
  caught_by: A failed revision keeps the proposal
  says: proposal.sections = {}
- name: the model's changes to old sections thrown away
  exercise: revise
  replace:
    "    update = {": |2-
          for key, section in revised["sections"].items():
              old = [one for one in state["proposal"]["sections"].values() if one["title"] == section["title"]]
              revised["sections"][key] = old[0] if old else section
          update = {
  caught_by: The revision is the model's
  says: section1.description
- name: no review after the third revision
  exercise: revise
  replace: {'goto = "process_feedback_node"': 'goto = "process_feedback_node" if len(state["messages"]) < 4 else END'}
  caught_by: A failed revision keeps the proposal
  says: next = []

- name: every section replaced
  exercise: edit
  replace: {' if section["id"] == answer["id"] else section': ""}
  caught_by: One section changes and the others stay
  says: "sections.1 = "
- name: the first request sent in place of the message
  exercise: edit
  replace: {'state["messages"][-1].content': 'state["request"]'}
  caught_by: One section changes and the others stay
  says: «message is not in the prompt|사용자의 메시지가 없어서»
- name: the id not checked
  exercise: edit
  replace: {' and answer.get("id") in [section["id"] for section in state["sections"]]': ""}
  caught_by: The model slips in an unapproved section
  says: messages.-1.content has none of
- name: the message pasted in place of the model's text
  exercise: edit
  replace: {'"content": answer["content"]}': '"content": section["content"] + state["messages"][-1].content}'}
  caught_by: Only the content is the model's
  says: sections.0.content
- name: the new text added to the old
  exercise: edit
  replace: {'"content": answer["content"]}': '"content": section["content"] + answer["content"]}'}
  caught_by: Only the content is the model's
  says: sections.0.content
- name: the model's whole answer merged into the section
  exercise: edit
  replace: {'"content": answer["content"]}': "**answer}"}
  caught_by: Only the content is the model's
  says: sections.0.title
- name: both messages every time
  exercise: edit
  replace: {said(ASK_NEXT): said(ASK_NEXT + ASK_WHICH)}
  caught_by: One section changes and the others stay
  says: messages.-1.content
- name: any reviewed thread taken to have a report
  exercise: edit
  replace: {'if state.get("sections"):': 'if state.get("review"):'}
  caught_by: Without a report a message starts one
  says: search-agent
- name: any second message taken for an edit
  exercise: edit
  replace: {'if state.get("sections"):': 'if len(state["messages"]) > 1:'}
  caught_by: Without a report a message starts one
  says: search-agent
