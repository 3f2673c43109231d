"""A running `neuroac app`, and viewers for it: real browsers, and light ones that draw nothing."""

import asyncio
import json
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager

import psutil
from playwright.async_api import async_playwright
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

FRAME_S = 1 / 30


@asynccontextmanager
async def serving():
    """The address and process of a server, once it has warmed up and gone quiet."""
    with socket.create_server(("localhost", 0)) as listener:
        port = listener.getsockname()[1]
    command = [sys.executable, "-m", "neuroac", "app", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as started:
        try:
            started.stdout.readline()
            server, used = psutil.Process(started.pid), 0
            while (now := cpu_seconds(server, *server.children())) - used > 0.05:
                used = now
                await asyncio.sleep(2)
            yield f"http://localhost:{port}/", server
        finally:
            started.send_signal(signal.SIGINT)


def cpu_seconds(*processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


@asynccontextmanager
async def browsing(address, width, height):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": width, "height": height})
        await page.goto(address)
        yield page
        await browser.close()


def _models(part):
    if isinstance(part, dict):
        if "id" in part and "name" in part:
            yield part
        part = list(part.values())
    for inner in part if isinstance(part, list) else []:
        yield from _models(inner)


class LightViewer:
    """Speaks Bokeh's protocol as the page does, and asks for frames at the page's pace."""

    async def open(self, address):
        page = (await AsyncHTTPClient().fetch(address, request_timeout=120)).body.decode()
        token = re.search(r'"token":\s*"([^"]+)"', page)[1]
        self.socket = await websocket_connect(f"ws{address[4:]}ws", subprotocols=["bokeh", token])
        await self._receive()
        self._send("PULL-DOC-REQ", {})
        while "doc" not in (content := await self._receive()):
            pass
        self.models = list(_models(content["doc"]["roots"]))
        self.wire = next(x["id"] for x in self.models if x["name"].endswith("Frames"))
        self.frames, self.words, self._asked = 0, [], 0
        self._watching = asyncio.create_task(self._watch())
        return self

    def close(self):
        self._watching.cancel()
        self.socket.close()

    def set(self, widget, attr, new):
        self._change(self._find(widget), attr, new)

    def stage(self, scene):
        self.set("scenes", "active", scene)
        self.press("scenes")

    def press(self, button):
        values = {"type": "map", "entries": [["model", {"id": self._find(button)}]]}
        click = {"type": "event", "name": "button_click", "values": values}
        event = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": click}
        self._send("PATCH-DOC", {"events": [event]})

    def _find(self, widget):
        return next(
            x["id"] for x in self.models if widget in x.get("attributes", {}).get("css_classes", [])
        )

    async def _watch(self):
        while True:
            self._change(self.wire, "wanted", self.frames + 1)
            self._asked, frame = time.monotonic(), None
            while frame is None:
                events = (await self._receive()).get("events", [])
                frame = next((x["new"] for x in events if x.get("attr") == "frame"), None)
            self.frames += 1
            for change in json.loads(frame)["changes"].values():
                if "anchor" in (columns := change.get("columns", {})):
                    self.words = columns["text"]
            await asyncio.sleep(self._asked + FRAME_S - time.monotonic())

    def _change(self, model, attr, new):
        event = {"kind": "ModelChanged", "model": {"id": model}, "attr": attr, "new": new}
        self._send("PATCH-DOC", {"events": [event]})

    def _send(self, kind, content):
        for part in ({"msgid": "0", "msgtype": kind}, {}, content):
            self.socket.write_message(json.dumps(part))

    async def _receive(self):
        header, _, content = [json.loads(await self.socket.read_message()) for _ in range(3)]
        for _ in range(2 * header.get("num_buffers", 0)):
            await self.socket.read_message()
        return content
