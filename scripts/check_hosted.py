"""Use the student's wheel where students install nothing else. Needs the network, and takes a few minutes a way.

    python3 start.py python scripts/check_hosted.py hub colab

`hub` starts a JupyterHub on loopback and signs two users in with Chromium. It needs configurable-http-proxy.
`colab` runs every lab, solved, in a kernel that has Colab's versions of the packages. It is not Colab itself.
"""

import json
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import nbformat
import psutil
from check_install import PYTHON, SCRIPTS, Desk, Failed, free_port, main, require
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from playwright.sync_api import Browser, Page, expect, sync_playwright

from grader.authoring.trials import Trials
from grader.course.create import create
from grader.course.folder import Course
from grader.course.student_wheel import write_wheel

COLAB = Path(__file__).with_name("colab_versions.txt")
UNPACED = "import labkit.server.gateway as _g; _g.PACE_SECONDS = _g.PACE_PER_TOKEN = 0"
# Chromium takes this name to loopback itself, and the kit's server knows it as little as a real hub's.
HUB_NAME = "hub.localhost"
HUB_CONFIG = """\
c.JupyterHub.bind_url = "http://127.0.0.1:{public}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{inner}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{api}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allowed_users = {{"alice", "bob"}}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.default_url = "/lab/tree/lab05.ipynb"
c.Spawner.ip = "127.0.0.1"
c.Spawner.http_timeout = c.Spawner.start_timeout = 300
c.Spawner.env_keep = {kept!r}
c.Spawner.args = [
    "--allow-root",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
"""
PANEL = "jupyterapp.shell.currentWidget"


def make_environment(desk: Desk, *packages: str | Path) -> Path:
    desk.run(PYTHON, "-m", "venv", "env")
    scripts = desk.folder / "env" / SCRIPTS
    desk.run(scripts / "pip", "install", "--no-compile", *packages)
    desk.env["PATH"] = os.pathsep.join([str(scripts), desk.env["PATH"]])
    return scripts


def hand_out(course: Course, lab: str, folder: Path) -> nbformat.NotebookNode:
    """Put the lab's wheel in the folder, and give its notebook with the exercises solved."""
    wheel, path = write_wheel(course, lab)
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(wheel, folder)
    notebook, solved = nbformat.read(path, 4), Trials.shipped(lab, course.lang).solved
    for cell in notebook.cells:
        cell.source = solved.get(cell.id, cell.source)
    return notebook


def check_colab(desk: Desk) -> None:
    scripts = make_environment(desk, "--requirement", COLAB)
    desk.run(scripts / "python", "-m", "ipykernel", "install", "--user")
    os.environ["JUPYTER_PATH"] = desk.env["JUPYTER_DATA_DIR"]
    desk.env["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"
    before = set(desk.run(scripts / "pip", "freeze").split())
    course, folder = create(desk.folder / "course"), desk.folder / "content"
    for lab in course.labs():
        notebook, path = hand_out(course, lab, folder), folder / f"{lab}.ipynb"
        nbformat.write(notebook, path)
        notebook.cells.insert(1, nbformat.v4.new_code_cell(UNPACED))
        notebook.cells.append(nbformat.v4.new_code_cell("import IPython; print(IPython.__version__)"))
        try:
            NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute(env=desk.env)
        except CellExecutionError as problem:
            raise Failed(f"{lab} failed\n{str(problem)[-3000:]}") from None
        said = json.dumps([cell.get("outputs") for cell in notebook.cells])
        require("7.34.0" in notebook.cells[-1].outputs[0].text, f"{lab} runs to its end on IPython 7.34")
        require(
            not re.search('"output_type": "error"|Error in callback', said),
            "every result and widget is shown",
            said[-3000:],
        )
        if course.manifest(lab).exercises:
            desk.run(scripts / "labkit", "submit", path.name, cwd=folder)
            print("  ok: submit gives it full marks")
    replaced = before - set(desk.run(scripts / "pip", "freeze").split())
    require(replaced == {"chardet==5.2.0"}, "of Colab's packages, only chardet is replaced", replaced)


@contextmanager
def running_hub(desk: Desk, scripts: Path, password: str) -> Iterator[str]:
    ports = {name: free_port() for name in ("public", "inner", "api")}
    homes, log = str(desk.folder / "homes" / "{username}"), desk.folder / "hub.log"
    env = {name: value for name, value in desk.env.items() if not name.startswith(("JUPYTER", "IPYTHON"))}
    env.setdefault("NODE_PATH", "/usr/share/nodejs")  # where Debian puts the proxy's libraries
    # The users have homes of their own, and need this machine's mirror all the same.
    for line in desk.run(scripts / "pip", "config", "list").splitlines():
        name, _, value = line.partition("=")
        env[f"PIP_{name.partition('.')[2].upper().replace('-', '_')}"] = value.strip("'")
    config = HUB_CONFIG.format(**ports, password=password, homes=homes, kept=sorted(env.keys() - {"HOME"}))
    (desk.folder / "jupyterhub_config.py").write_text(config, encoding="utf-8")
    with log.open("wb") as output:
        hub = psutil.Popen([scripts / "jupyterhub"], cwd=desk.folder, env=env, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 300
        while not is_up(f"http://127.0.0.1:{ports['public']}/hub/health"):
            if hub.poll() is not None or time.monotonic() > deadline:
                raise Failed(f"JupyterHub did not start\n{log.read_text('utf-8', 'replace')[-4000:]}")
            time.sleep(0.5)
        yield f"http://{HUB_NAME}:{ports['public']}"
    finally:
        for started in [*hub.children(recursive=True), hub] if hub.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                started.kill()
        hub.wait()


def is_up(url: str) -> bool:
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


def sign_in(browser: Browser, hub: str, user: str, password: str) -> Page:
    """Opens the user's Lab 5, and runs it."""
    context = browser.new_context(viewport={"width": 1200, "height": 1000})
    context.set_default_timeout(300_000)
    context.route(lambda url: urlsplit(url).hostname != HUB_NAME, lambda route: route.abort())
    page = context.new_page()
    page.goto(f"{hub}/hub/login?next=/hub/spawn")
    page.locator("[name=username]").fill(user)
    page.locator("[name=password]").fill(password)
    page.locator("[name=password]").press("Enter")
    page.wait_for_function(
        f"window.jupyterapp && {PANEL}?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }")
    return page


def run_cell(page: Page, source: str) -> str:
    """Adds a cell at the end, runs it, and gives its outputs as JSON."""
    script = f"""async source => {{
        const book = {PANEL}.content;
        book.model.sharedModel.addCell({{cell_type: "code", source, metadata: {{trusted: true}}}});
        book.activeCellIndex = book.widgets.length - 1;
        book.deselectAll();
        await jupyterapp.commands.execute("notebook:run-cell");
        await book.scrollToItem(book.activeCellIndex, "start");
        return JSON.stringify(book.activeCell.model.outputs.toJSON());
    }}"""
    return str(page.evaluate(script, source))


def page_links(page: Page) -> list[str]:
    run_cell(page, "service.pages(lab)")
    cell = page.locator(".jp-Cell.jp-mod-active")
    cell.get_by_role("button", name="Make links").click()
    return [
        cell.get_by_role("link", name=name).evaluate("a => a.href")
        for name in ("Customer page", "Staff page")
    ]


def visit(page: Page, url: str) -> tuple[int, Page]:
    tab = page.context.new_page()
    response = tab.goto(url)
    return response.status if response else 0, tab


def cancel_an_order(place: Page) -> None:
    place.get_by_placeholder("Message").fill("Cancel my lamp order")
    place.get_by_placeholder("Message").press("Enter")


def check_hub(desk: Desk) -> None:
    chromium, password = shutil.which("chromium"), secrets.token_hex(8)
    require(
        chromium and shutil.which("configurable-http-proxy"), "chromium and configurable-http-proxy are here"
    )
    scripts = make_environment(desk, "jupyterhub", "jupyterlab", "ipywidgets", "jupyter-server-proxy")
    course = create(desk.folder / "course", labs=["lab05"])
    for user in ("alice", "bob"):
        notebook = hand_out(course, "lab05", desk.folder / "homes" / user)
        code = (cell for cell in notebook.cells if cell.cell_type == "code" and "submit()" not in cell.source)
        notebook.cells = [cell for cell in code if "demo" not in cell.metadata.get("tags", [])]
        nbformat.write(notebook, desk.folder / "homes" / user / "lab05.ipynb")
    expect.set_options(timeout=60_000)
    with (
        running_hub(desk, scripts, password) as hub,
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=chromium)) as browser,
    ):
        alice, bob = (sign_in(browser, hub, user, password) for user in ("alice", "bob"))
        said = run_cell(alice, "print(lab)")
        require("Lab('lab05'" in said, "one %pip line makes the lab work", said)
        check_neighbours(alice, bob)
        check_download(alice, desk.folder / "homes/alice/hand-in/lab05.ipynb")

        desk.run(scripts / "pip", "uninstall", "--yes", "jupyter-server-proxy")
        run_cell(bob, "service.pages(lab)")
        cell = bob.locator(".jp-Cell.jp-mod-active")
        cancel_an_order(cell)
        expect(cell).to_contain_text("A00001")
        cell.get_by_role("button", name="Refresh").click()
        cell.get_by_role("button", name="Reject").click()
        expect(cell).to_contain_text("rejected")
        print("  ok: with no proxy, the pages work as widgets")
        picture(bob, "widgets")


def check_neighbours(alice: Page, bob: Page) -> None:
    customer_link, staff_link = page_links(alice)
    port = urlsplit(staff_link).path.split("/")[4]
    status, _ = visit(bob, staff_link)
    require(status == 403, "Bob cannot open Alice's link", status)
    status, _ = visit(bob, staff_link.replace("/user/alice/", "/user/bob/"))
    require(status == 403, "nor reach her port through his own proxy", status)
    for one, other in ((bob, port), (alice, urlsplit(page_links(bob)[0]).path.split("/")[4])):
        said = run_cell(one, f"print(lab.http.get('http://127.0.0.1:{other}/api/actions'))")
        require("401" in said, "one user's token does not open the other's server", said)

    (_, customer), (_, staff) = visit(alice, customer_link), visit(alice, staff_link)
    cancel_an_order(customer)
    expect(customer.get_by_role("log")).to_contain_text("A00001")
    staff.get_by_role("button", name="Approve").click()
    expect(staff.get_by_role("status")).to_have_text("A00001: approved")
    print("  ok: Alice's two pages work through the hub's proxy")
    picture(customer, "customer")
    said = run_cell(bob, "print('actions', lab.http.get('/api/actions').json())")
    require("actions []" in said, "Bob's shop knows nothing of it", said)


def check_download(page: Page, hand_in: Path) -> None:
    page.bring_to_front()
    said = run_cell(page, "lab.submit()")
    require(hand_in.is_file(), "lab.submit() writes the file to hand in", said[-3000:])
    with page.expect_download() as offered:
        page.get_by_role("link", name="Download it").click()
    picture(page, "submit")
    got = offered.value.suggested_filename, Path(offered.value.path()).read_bytes()
    require(got == (hand_in.name, hand_in.read_bytes()), "and its link downloads that file", got[0])


def picture(page: Page, name: str) -> None:
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"hub-{name}.png"))


if __name__ == "__main__":
    sys.exit(main({"hub": check_hub, "colab": check_colab}, __doc__))
