"""A course with a lab that brings its own world, files and packages."""

import zipfile

from grader.authoring.source import source_notebook
from grader.authoring.stubs import to_bytes
from grader.authoring.trials import Trials
from grader.course.create import create
from grader.course.refresh import read_source, refresh
from labkit.base import files

LAB = "loans"
WORLD = '''\
from labkit.world import Context, Data, World

class Shelf(Data):
    copies: dict[str, int] = {"Dune": 2, "Emma": 0}

def count_copies(ctx: Context[Shelf], title: str) -> int:
    """Count the copies of a book that are on the shelf."""
    return ctx.state.copies.get(title, 0)

async def librarian(ctx: Context[Shelf], question: str) -> dict[str, str]:
    """Answer a reader's question about the library's books."""
    reply = await ctx.ask("Look a book up before you answer.", question, tools=[count_copies])
    return {"answer": reply.text}

WORLD = World(data=Shelf, agents=[librarian])
'''
TEXT = """\
# ---
# jupyter:
#   labkit:
#     world: library
# ---

# %%
from labkit import Lab

lab = Lab("loans")

# %%
from rota import on_duty

# %%
# exercise: desk
@lab.webhook("my-desk")
def desk(body):
    reply = {}
    ### BEGIN SOLUTION
    asked = lab.http.post("/webhook/librarian", json={"question": body["question"]})
    reply = {"answer": asked.json()["answer"] if asked.is_success else "closed", "staff": on_duty()}
    ### END SOLUTION
    return reply

# %% check="desk" points=10
lab.check("desk")
"""
CASES = """\
webhook: my-desk
world: library
defaults:
  let: {copies: "{{ number(100, 999) }}"}
  body: {question: "Is Dune in?"}
  data: {copies: {Dune: "{{ copies }}"}}
  model:
    rules:
      - {tool: count_copies, arguments: {title: Dune}, once: true}
      - {text: "On the shelf:", results: true}
cases:
  - name: The librarian is asked
    expect: {contains: {answer: "{{ copies }}"}, equals: {staff: 김하늘}, calls: {librarian: 1}}
  - name: The librarian is away
    faults: {librarian: "off"}
    expect: {equals: {answer: closed}}
"""
BESIDE = {
    "rota.py": "def on_duty():\n    return open('data/직원.csv', encoding='cp949').read().split()[1]\n",
    "data/직원.csv": "name\r\n김하늘\r\n".encode("cp949"),
}


def make_course(folder):
    course = create(folder / "내 course", "en", ["lab00"])
    files.write(course.root / "worlds/library.py", WORLD)
    files.write(folder / "text.py", TEXT)
    files.write(course.source(LAB), to_bytes(source_notebook(folder / "text.py", "en", LAB)))
    files.write(course.answers.template(LAB, "desk"), CASES)
    for name, content in BESIDE.items():
        files.write(course.source(LAB).parent / name, content)
    files.write(course.root / "requirements.txt", "httpx>=0.20  # for every lab\n")
    refresh(course, LAB)
    return course


def solved(course):
    return Trials(course.answers, LAB, "en", read_source(course, LAB)).hand_in()


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name.removeprefix("orchestration-labs/"): archive.read(name) for name in archive.namelist()}
