"""The real OpenRefine, given one address that holds the token."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

import samewise
from samewise.ui.web.storing import served

pytestmark = pytest.mark.browser

TOKEN = "a-long-enough-secret"
ROWS = "name,phone\nZebulon Quaxworty,208-555-7391\nNobody Atall,\n"


def eventually(get):
    for _ in range(240):
        with suppress(httpx.TransportError):
            if found := get():
                return found
        time.sleep(0.25)
    pytest.fail("OpenRefine did not answer.")


@pytest.fixture
def openrefine(tmp_path):
    if (program := shutil.which("openrefine")) is None:
        pytest.fail("No openrefine is on PATH. Install it, or run pytest -m 'not browser'.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "-p", str(port), "-d", tmp_path / "data", "-x", "refine.headless=true"]
    env = os.environ | {"HOME": str(tmp_path)}
    process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, start_new_session=True)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
            token = eventually(lambda: client.get("/command/core/get-csrf-token")).json()["token"]
            client.params = {"csrf_token": token}
            yield client
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def service(people, tmp_path):
    samewise.index(people, output=tmp_path / "people.db")
    zed = {"id": "z", "first_name": "Zebulon", "last_name": "Quaxworthy", "phone": "208-555-7391"}
    samewise.add(tmp_path / "people.db", zed)
    with served(tmp_path / "people.db", port=0, token=TOKEN) as address:
        yield f"{address}reconcile?token={TOKEN}"


def test_one_pasted_address_reconciles_previews_suggests_and_links(browser, openrefine, service):
    made = openrefine.post(
        "/command/core/create-project-from-upload",
        files={"project-file": ("rows.csv", ROWS)},
        data={"format": "text/line-based/*sv", "options": '{"separator": ","}'},
    )
    project = {"project": made.headers["location"].rpartition("=")[2]}
    context = browser.new_context()
    context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
    page = context.new_page()
    page.goto(made.headers["location"])
    manifest = page.evaluate(
        """url => new Promise(done => ReconciliationManager.registerStandardService(
            url, () => done(ReconciliationManager.getServiceFromUrl(url))))""",
        service,
    )
    config = {
        "mode": "standard-service",
        "service": service,
        "identifierSpace": manifest["identifierSpace"],
        "schemaSpace": manifest["schemaSpace"],
        "autoMatch": True,
        "columnDetails": [{"column": "phone", "propertyName": "phone", "propertyID": "phone"}],
    }
    form = project | {"columnName": "name", "config": json.dumps(config), "engine": "{}"}
    openrefine.post("/command/core/reconcile", data=form)
    eventually(lambda: '"matched"' in openrefine.get("/command/core/get-rows", params=project).text)

    page.reload()
    matched = page.get_by_role("link", name="Zebulon Quaxworthy")
    matched.hover()
    expect(page.frame_locator("iframe").first.get_by_text("208-555-7391")).to_be_visible()
    with context.expect_page() as opened:
        matched.click()
    expect(opened.value.get_by_role("heading")).to_contain_text("Zebulon Quaxworthy")

    page.get_by_text("Search for match").click()
    box = page.locator(".dialog-frame input[bind=input]")
    box.fill("")
    box.press_sequentially("Zebulon Quax")
    expect(page.locator(".fbs-list").get_by_text("Zebulon Quax", exact=False).first).to_be_visible()
    context.close()
