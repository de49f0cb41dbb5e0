"""Debian's Firefox, driven over WebDriver BiDi. Playwright drives only a build of its own."""

import itertools
import json
import re
import subprocess
import time
from contextlib import closing, contextmanager

import websocket

PREFERENCES = {
    "network.dns.disabled": True,  # It can then reach nothing but the site.
    "widget.gtk.overlay-scrollbars.enabled": False,
    "ui.useOverlayScrollbars": 0,
}


class Tab:
    """The few methods of a Playwright page that the tests of both browsers use."""

    def __init__(self, socket):
        self.socket, self.ids = socket, itertools.count()
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        id = next(self.ids)
        self.socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != id:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def set_viewport_size(self, size):
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def evaluate(self, function):
        expression = f"(async () => JSON.stringify(await ({function})() ?? null))()"
        target = {"context": self.context}
        reply = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])


@contextmanager
def tab(program, profile):
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    log = profile / "log.txt"
    with log.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file)
    try:
        while not (address := re.search(r"listening on (ws://\S+)\n", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.1)
        socket = websocket.create_connection(f"{address[1]}/session", 120, suppress_origin=True)
        with closing(socket):
            yield Tab(socket)
    finally:
        process.terminate()
        process.wait()
