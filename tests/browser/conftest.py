"""A real JupyterLab, with its own folders and port, and a notebook open in Chromium.

def test_something(open_notebook):
    notebook = open_notebook(Trials.shipped("lab03", "en").notebook())
    notebook.run_all()
    expect(notebook.cell("check-id")).to_contain_text("Passed")
"""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil
import pytest

PATIENCE_SECONDS = 120
THEME_FILE = "@jupyterlab/apputils-extension/themes.jupyterlab-settings"
PANEL = "jupyterapp.shell.currentWidget"
SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    # Cells out of sight stay in the page, where a test can find them.
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
}


@dataclass
class Server:
    url: str
    token: str
    root: Path
    settings: Path


@pytest.fixture(scope="session")
def jupyterlab(tmp_path_factory, jupyterlab_in):
    with jupyterlab_in(tmp_path_factory.mktemp("work")) as server:
        yield server


@pytest.fixture(scope="session")
def jupyterlab_in(tmp_path_factory):
    """`with jupyterlab_in(folder) as server`: a JupyterLab of your own, started in that folder."""
    return lambda root: _serving(tmp_path_factory.mktemp("jupyterlab"), root)


@contextmanager
def _serving(home, root):
    token = secrets.token_hex(16)
    for plugin, values in SETTINGS.items():
        path = home / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    folders = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    env = os.environ | {name: str(home / folder) for name, folder in folders.items()}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        f"--ServerApp.root_dir={root}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with (home / "log").open("wb") as log:
        process = psutil.Popen(
            command, cwd=root, env=env | {"JUPYTER_TOKEN": token}, stdout=log, stderr=subprocess.STDOUT
        )
    try:
        yield Server(_address(process, home), token, root, home / "settings")
    finally:
        family = [process, *process.children(recursive=True)] if process.poll() is None else []
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


def _address(process, home):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        for path in (home / "runtime").glob("jpserver-*.json"):
            with suppress(ValueError):
                if port := json.loads(path.read_text(encoding="utf-8"))["port"]:
                    return f"http://127.0.0.1:{port}"
        time.sleep(0.1)
    pytest.fail(f"JupyterLab did not start:\n{(home / 'log').read_text(encoding='utf-8')}")


class OpenNotebook:
    """A notebook in JupyterLab. `page` is Playwright's; `outside` lists the requests that left loopback."""

    def __init__(self, page, server, path):
        self.page, self.path, self.outside = page, path, []
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.route(lambda url: not url.startswith(("http://127.0.0.1:", "file:")), self._refuse)
        page.goto(f"{server.url}/lab/workspaces/{path.stem}?token={server.token}")
        page.wait_for_function("window.jupyterapp")
        page.evaluate("async () => { await jupyterapp.restored; jupyterapp.shell.collapseLeft() }")
        self.open()

    def _refuse(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def command(self, name, **args):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, args]
        )

    def open(self, kernel=True):
        wanted = {} if kernel else {"kernelPreference": {"shouldStart": False, "shouldReuse": False}}
        self.command("docmanager:open", path=self.path.name, factory="Notebook", **wanted)
        started = "sessionContext?.session?.kernel?.status === 'idle'"
        self.page.wait_for_function(f"{PANEL}?.{started if kernel else 'context?.isReady'}")

    def run_all(self):
        self.command("notebook:run-all-cells")

    def _index(self, cell_id):
        find = f"id => {PANEL}.content.widgets.findIndex(cell => cell.model.id === id)"
        index = self.page.evaluate(find, cell_id)
        assert index >= 0, f"no cell has the id {cell_id}"
        return index

    def select(self, cell_id):
        self.page.evaluate(f"index => {{ {PANEL}.content.activeCellIndex = index }}", self._index(cell_id))
        self.page.evaluate(f"{PANEL}.content.deselectAll()")

    def run(self, cell_id):
        """Run one cell, and wait for it."""
        self.select(cell_id)
        self.command("notebook:run-cell")

    def execute(self, code):
        """Run code in the kernel, in no cell."""
        kernel = f"{PANEL}.sessionContext.session.kernel"
        self.page.evaluate(
            f"async code => {{ await {kernel}.requestExecute({{code, store_history: false}}).done }}", code
        )

    def write(self, cell_id, source):
        change = f"([index, source]) => {PANEL}.content.widgets[index].model.sharedModel.setSource(source)"
        self.page.evaluate(change, [self._index(cell_id), source])

    def start(self, cell_id):
        """Run one cell, and don't wait for it."""
        self.select(cell_id)
        self.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-cell') }")

    def delete(self, cell_id):
        self.select(cell_id)
        self.command("notebook:delete-cell")

    def cell(self, cell_id):
        """The outputs of a cell."""
        return (
            self.page.locator(".jp-Notebook .jp-Cell")
            .nth(self._index(cell_id))
            .locator(".jp-OutputArea")
            .first
        )

    def theme(self, name):
        """`name` is "Light" or "Dark"."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_selector(f"body[data-jp-theme-name='JupyterLab {name}']", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def save(self):
        """Save, and give the notebook as it is on disk."""
        self.page.evaluate(f"{PANEL}.context.save()")
        return nbformat.read(self.path, as_version=4)

    def close(self):
        """End the kernel and close the tab, without saving."""
        self.page.evaluate(
            f"async () => {{ const panel = {PANEL}; await panel?.sessionContext?.shutdown(); panel?.dispose() }}"
        )


@pytest.fixture
def open_notebook(jupyterlab, browser):
    """Give it a notebook, as a node or as bytes; it is saved in the server's folder and opened."""
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 4)
    opened = []

    def open_one(notebook, **page_options):
        path = jupyterlab.root / f"lab-{secrets.token_hex(4)}.ipynb"
        path.write_bytes(notebook if isinstance(notebook, bytes) else nbformat.writes(notebook).encode())
        page = browser.new_page(**{"viewport": {"width": 1200, "height": 1100}} | page_options)
        opened.append(OpenNotebook(page, jupyterlab, path))
        return opened[-1]

    yield open_one
    for notebook in opened:
        notebook.close()
        notebook.page.close()
    (jupyterlab.settings / THEME_FILE).unlink(missing_ok=True)
