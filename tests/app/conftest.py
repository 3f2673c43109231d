import shutil
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 90_000  # a kernel may be compiling on a busy machine


def free_port():
    with socket.create_server(("localhost", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """`neuroac app`, which must have nothing to complain of."""
    port, log = free_port(), tmp_path_factory.mktemp("app") / "errors"
    command = [sys.executable, "-m", "neuroac", "app", "--no-browser", "--port", str(port)]
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            process.port, process.address = port, f"http://localhost:{port}/"
            assert process.address in process.stdout.readline(), log.read_text()
            yield process
            assert [x for x in log.read_text().splitlines() if "404 GET /files/" not in x] == []
        finally:
            process.kill()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "These tests need Chromium on PATH."
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens pages, which may log no error and fetch nothing from elsewhere."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 720}), []
    context.set_default_timeout(PATIENCE_MS)
    local = ("http://localhost:", "file:", "data:", "blob:")
    context.on("console", lambda x: x.type in ("error", "warning") and faults.append(x.text))
    context.on("weberror", lambda x: faults.append(str(x.error)))
    context.on("request", lambda x: x.url.startswith(local) or faults.append(x.url))

    def open_page(address):
        page = context.new_page()
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert faults == []
