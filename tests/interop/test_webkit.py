"""The tablet in WebKit, the engine of every browser on an iPad, over TLS and through a renewal of the certificate."""

import base64
import os
import signal
import ssl
import subprocess
from pathlib import Path

import pytest
import requests

from tools.harness.venue import PASSWORD, TABLES, free_port, wait_for


class WebKit:
    def __init__(self, port):
        self._url, self._http = f"http://127.0.0.1:{port}/session", requests.Session()
        self._http.trust_env = False
        browser = {"binary": str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"))), "args": ["--automation"]}
        wanted = {"acceptInsecureCerts": True, "webkitgtk:browserOptions": browser, "timeouts": {"implicit": 60_000}}
        self._url += "/" + wait_for(lambda: self.call("", {"capabilities": {"alwaysMatch": wanted}}))["sessionId"]

    def call(self, path, body=None):
        reply = self._http.request("GET" if body is None else "POST", self._url + path, json=body, timeout=120)
        assert reply.ok, reply.text
        return reply.json()["value"]

    def find(self, xpath):
        (element,) = self.call("/element", {"using": "xpath", "value": xpath}).values()
        return f"/element/{element}"

    def shows(self, text):
        return wait_for(lambda: text in self.call(self.find("//body") + "/text"), repr(text))

    def tap(self, label, until, within=""):
        """A tap that comes too soon after the screen changed is dropped, so like a dealer this taps again."""
        button = f"{within}//button[normalize-space()='{label}']"

        def worked():
            if not until():
                self.call(self.find(button) + "/click", {})
            return wait_briefly(until)

        wait_for(worked, label)


def wait_briefly(probe):
    try:
        return wait_for(probe, timeout_s=3)
    except AssertionError:
        return False


@pytest.fixture
def webkit(start_program):
    screen = start_program("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", stdout=subprocess.PIPE, text=True)
    port, display = free_port(), {"DISPLAY": f":{screen.stdout.readline().strip()}"}
    start_program("WebKitWebDriver", f"--port={port}", env=os.environ | display)
    return WebKit(port)


def test_a_round_is_dealt_while_the_certificate_is_renewed(webkit, make_venue, tmp_path):
    venue = make_venue("tls: {certificate: tls.crt, key: tls.key}\n" + TABLES)
    venue.http.verify = venue.cli("certificate", "127.0.0.1", check=True).stdout.strip()
    venue.start()
    webkit.call("/window/rect", {"width": 1280, "height": 880})
    webkit.call("/url", {"url": f"{venue.url}/tables/T1"})
    webkit.call(webkit.find("//input[@name='user']") + "/value", {"text": "dealer"})
    webkit.call(webkit.find("//input[@name='password']") + "/value", {"text": f"{PASSWORD}\ue007"})
    venue.play_round()
    webkit.shows("Same wagers")
    webkit.tap("Same wagers", lambda: venue.view()["seats"])
    venue.pull("5h 6d 7c Qs Jh 3d Kd 9s 4c 2h")

    before = ssl.get_server_certificate(venue.config.listen)
    venue.cli("certificate", check=True)
    venue.server.send_signal(signal.SIGHUP)
    assert ssl.get_server_certificate(venue.config.listen) != before

    for seat, label in ((1, "Stand"), (2, "Fold")):
        webkit.tap(label, lambda seat=seat: venue.view()["seats"][seat - 1]["decision"], f"//*[@data-seat='{seat}']")
    webkit.tap("Reveal", lambda: venue.view()["phase"] == "showdown")
    webkit.shows("£60")
    (tmp_path / "webkit.png").write_bytes(base64.b64decode(webkit.call("/screenshot")))
    webkit.tap("Finish round", lambda: venue.view()["round"] == 3)
    assert venue.view()["last_round"]["house_net"] == -5000
