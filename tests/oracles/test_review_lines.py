"""The page of `review --for lines`, used in Chromium as a person uses it."""

import json
import os
import subprocess
import time

import pytest
from support import Page

pytestmark = pytest.mark.full

TEXTS = [
    '</script><b class="x">&amp; C:\\new',
    "שלום (עולם) 12",
    "to correct",
    "to reject",
    '"say ""no"""',
    "never seen",
]
KEY_CODES = {"Enter": 13, "Escape": 27}


class Browser:
    """Speaks the DevTools protocol, which Chromium takes on descriptor 3 and answers on 4."""

    def __init__(self, folder):
        command = "exec chromium --headless --no-sandbox --disable-background-networking --remote-debugging-pipe"
        command += ' --user-data-dir="$0" 3<&0 4>&1 >/dev/null'
        self.process = subprocess.Popen(["sh", "-c", command, folder / "profile"], stdin=-1, stdout=-1)
        self.pending, self.events, self.session = b"", [], {}
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Page.enable")

    def receive(self):
        while b"\0" not in self.pending:
            data = os.read(self.process.stdout.fileno(), 1 << 16)
            assert data, "Chromium has ended"
            self.pending += data
        message, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(message)
        self.events.append(message.get("method"))
        return message

    def call(self, method, **params):
        self.process.stdin.write(
            json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode() + b"\0"
        )
        self.process.stdin.flush()
        while "id" not in (answer := self.receive()):
            pass
        return answer["result"]

    def open(self, path):
        self.value("0")
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while "Page.loadEventFired" not in self.events:
            self.receive()

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def press(self, key):
        text = {"text": "\r"} if key == "Enter" else {}
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=KEY_CODES[key], **text)

    def close(self):
        self.process.terminate()
        self.process.communicate()


@pytest.fixture
def browser(tmp_path):
    browser = Browser(tmp_path)
    yield browser
    browser.close()


def test_corrections_survive_a_reload_and_become_labels(ocrprep, tmp_path, browser):
    Page(400, 60).text(20, 40, 24, "A line to look at").save(tmp_path / "page.png")
    points = [[10, 10], [300, 10], [300, 50], [10, 50]]
    regions = [{"points": points, "text": text, "text_score": i / 10} for i, text in enumerate(TEXTS)]
    (tmp_path / "labels.jsonl").write_text(json.dumps({"image": "page.png", "regions": regions[::-1]}))
    ocrprep("crop", "--labels", "labels.jsonl", "-o", "out")
    ocrprep("review", "out", "--for", "lines", "-o", "lines.html")

    browser.open(tmp_path / "lines.html")
    each_field = "[...document.querySelectorAll('input')].map(field => {})"
    assert browser.value(each_field.format("field.value")) == TEXTS
    assert browser.value(each_field.format("getComputedStyle(field).direction"))[:2] == ["ltr", "rtl"]
    assert browser.value("[...document.images].map(image => image.naturalWidth)") == [290] * len(TEXTS)
    browser.press("Enter")
    browser.press("Enter")
    browser.value("document.activeElement.select()")
    browser.call("Input.insertText", text="<i>مرحبا</i>")
    browser.press("Enter")
    browser.press("Escape")

    browser.open(tmp_path / "lines.html")
    assert browser.value("document.activeElement.value") == TEXTS[4]
    browser.press("Enter")
    assert browser.value("document.getElementById('progress').value") == "5 of 6 done"
    browser.value("document.getElementById('save').click()")
    deadline = time.monotonic() + 60
    while not (tmp_path / "corrections.tsv").exists() and time.monotonic() < deadline:
        time.sleep(0.1)

    ocrprep("crop", "--labels", "out", "--text-from", "corrections.tsv", "-o", "set", "--layout", "tesstrain")
    labels = [path.read_text().rstrip("\n") for path in (tmp_path / "set").rglob("*.gt.txt")]
    assert sorted(labels) == sorted([TEXTS[0], TEXTS[1], "<i>مرحبا</i>", TEXTS[4]])
