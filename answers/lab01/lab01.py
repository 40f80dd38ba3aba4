# ---
# jupyter:
#   labkit:
#     world: helpdesk
#     suites: []
# ---

# %% [markdown] tags=["en"]
"""
# Lab 1
"""

# %% [markdown] tags=["ko"]
"""
# 실습 1
"""

# %%
import json

from labkit import Lab

lab = Lab("lab01", lang="«en|ko»")

# %%
@lab.webhook("my-split")
def my_split(body):
    if not body.get("message"):
        return {"error": "message is required"}, 400
    tasks = split(body["message"])
    return {"count": len(tasks), "tasks": tasks}

# %% [markdown] tags=["en", "contract"]
"""
## Exercise 1: `split` (10 points)

The rules go here.

<details><summary>Hint 1</summary>

A nudge.
</details>
"""

# %%
# exercise: split
def split(message):
    tasks = []
    ### BEGIN SOLUTION
    prompt = 'Split into JSON {"tasks": [{"type": "it" or "meeting" or "other", "text": "..."}]}'
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": message}]
    text = lab.llm.chat.completions.create(model=lab.model, messages=messages).choices[0].message.content
    tasks = json.loads(text.strip().removeprefix("```json").removesuffix("```"))["tasks"]
    ### END SOLUTION
    return tasks

# %% tags=["demo"]
lab.call("my-split", {"message": "«The VPN is down.|VPN이 안 돼요.»", "user": "«Omar Haddad|이준호»"})

# %% check="split" points=10
lab.check("split")

# %% [markdown] written="analysis" points=5
"""
«A model answer, which the release replaces with a blank.|모범 답안.»
"""

# %% tags=["demo"]
lab.submit()
