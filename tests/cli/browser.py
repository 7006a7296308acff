"""Opens pages in headless Chromium, and prints what expressions give on them.

    browser.py page.html 'document.title' shot.png other.html ...

| Argument                           | Action                                     |
| FILE.html, FILE.html#PLACE, http:… | Opens it                                   |
| FILE.png, FILE.pdf                 | Saves the window there, or prints it on A4 |
| WIDTHxHEIGHT, dark, light          | Sets the window's size or colour scheme    |
| back, reload                       | Presses the browser's button               |
| key:NAME,NAME...                   | Presses keys, such as Tab or ArrowDown     |
| tab-to:TEXT                        | Presses Tab until that text has the focus  |
| type:TEXT                          | Types into the field that has the focus    |
| drag:X,Y,X,Y                       | Drags the mouse, or clicks if they are one |
| Any other                          | Evaluates it, and prints it as a line      |

The pages have the functions of page_tools.js. A script's error, a message on the console, a dialog
or a request for another file or server ends it with status 1.
"""

import base64
import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-dev-shm-usage",
    "--disable-features=BackForwardCache",
    "--no-proxy-server",
    "--hide-scrollbars",
    "--remote-debugging-pipe",
]
KEY_CODES = {
    "Tab": 9,
    "Enter": 13,
    "Escape": 27,
    " ": 32,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}
COMPLAINTS = {
    "Runtime.exceptionThrown",
    "Runtime.consoleAPICalled",
    "Log.entryAdded",
    "Page.javascriptDialogOpening",
}


class Browser:
    """Speaks the DevTools protocol on the two pipes that Chromium expects as files 3 and 4."""

    def __init__(self, profile):
        flags = [
            *FLAGS,
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"--user-data-dir={profile}",
        ]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.pending, self.calls, self.session, self.url, self.is_loaded = b"", 0, {}, None, False
        self.also_awaited = "none"
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        self.call(
            "Page.addScriptToEvaluateOnNewDocument",
            source=pathlib.Path(__file__).with_name("page_tools.js").read_text(),
        )
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1366, 768)

    def receive(self):
        while b"\0" not in self.pending:
            piece = self.process.stdout.read(1 << 20)
            if not piece:
                sys.exit("Chromium has ended")
            self.pending += piece
        text, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(text)
        method = message.get("method")
        params = message.get("params", {})
        is_stray = method == "Network.requestWillBeSent" and not params["request"][
            "url"
        ].startswith((self.url, "data:", "blob:"))
        # The workbench shows what its server refuses, and the tests read it there.
        is_refusal = params.get("entry", {}).get("source") == "network" and "/api/" in params[
            "entry"
        ].get("url", "")
        if (method in COMPLAINTS and not is_refusal) or is_stray or "error" in message:
            sys.exit(text.decode())
        self.is_loaded |= method in ("Page.loadEventFired", self.also_awaited)
        return message

    def call(self, method, **params):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            pass
        return message["result"]

    def resize(self, width, height):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def open(self, address):
        path, mark, place = address.partition("#")
        url = path if path.startswith("http:") else pathlib.Path(path).resolve().as_uri()
        self.load(url + mark + place, "Page.navigate", url=url + mark + place)

    def go_back(self):
        history = self.call("Page.getNavigationHistory")
        entry = history["entries"][history["currentIndex"] - 1]
        self.load(entry["url"], "Page.navigateToHistoryEntry", entryId=entry["id"])

    def load(self, address, method, **params):
        """Requests may go to the page's own file, or to any path of its server."""
        before, self.is_loaded = self.url, False
        self.url = re.match(r"http://[^/]+/|[^#]*", address).group()
        stays = before == self.url and method != "Page.reload"
        self.also_awaited = "Page.navigatedWithinDocument" if stays else "none"
        self.call(method, **params)
        while not self.is_loaded:
            self.receive()
        self.evaluate("settle()")

    def press(self, key):
        text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
        for kind in "keyDown", "keyUp":
            self.call(
                "Input.dispatchKeyEvent",
                type=kind,
                key=key,
                text=text,
                windowsVirtualKeyCode=KEY_CODES.get(key, 0),
            )
        self.evaluate("settle()")

    def tab_to(self, label):
        for _ in range(60):
            self.press("Tab")
            if self.evaluate("document.activeElement.innerText").startswith(label):
                return
        sys.exit(f"60 Tabs do not reach {label}")

    def drag(self, x, y, to_x, to_y):
        for kind, at in ("Pressed", (x, y)), ("Moved", (to_x, to_y)), ("Released", (to_x, to_y)):
            self.call(
                "Input.dispatchMouseEvent",
                type="mouse" + kind,
                x=at[0],
                y=at[1],
                button="left",
                buttons=1,
                clickCount=1,
            )
        self.evaluate("settle()")

    def evaluate(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            sys.exit(f"{expression}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def obey(self, word):
        if re.fullmatch(r"http:\S+|[^\s'\"]+\.html(#\S*)?", word):
            self.open(word)
        elif word.endswith(".png"):
            picture = self.call("Page.captureScreenshot")["data"]
            pathlib.Path(word).write_bytes(base64.b64decode(picture))
        elif word.endswith(".pdf"):
            paper = self.call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)["data"]
            pathlib.Path(word).write_bytes(base64.b64decode(paper))
        elif word == "back":
            self.go_back()
        elif word == "reload":
            self.load(self.url, "Page.reload")
        elif word in ("dark", "light"):
            self.call(
                "Emulation.setEmulatedMedia",
                features=[{"name": "prefers-color-scheme", "value": word}],
            )
        elif word.startswith("key:"):
            for key in word[4:].split(","):
                self.press(key)
        elif word.startswith("tab-to:"):
            self.tab_to(word[7:])
        elif word.startswith("type:"):
            self.call("Input.insertText", text=word[5:])
            self.evaluate("settle()")
        elif word.startswith("drag:"):
            self.drag(*map(int, word[5:].split(",")))
        elif re.fullmatch(r"\d+x\d+", word):
            self.resize(*map(int, word.split("x")))
            self.evaluate("settle()")
        else:
            value = self.evaluate(word)
            print(value if isinstance(value, str) else json.dumps(value))

    def close(self):
        self.process.stdin.close()
        self.process.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        browser = Browser(folder)
        try:
            for argument in sys.argv[1:]:
                browser.obey(argument)
        finally:
            browser.close()
