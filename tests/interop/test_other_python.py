"""The offline install and the demo on Python 3.13, from wheels that another Python gathered."""

import os
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
import requests

from service.demo.pit import PASSWORD
from tools.harness.venue import TABLES, free_port, wait_for

ROOT = Path(__file__).parents[2]
STRICT_CLIENT = """
import socket, ssl, sys
line = socket.create_connection(("127.0.0.1", int(sys.argv[2])))
ssl.create_default_context(cafile=sys.argv[1]).wrap_socket(line, server_hostname="127.0.0.1")
"""
OWN_VERSION = "{}.{}".format(*sys.version_info)


def install_offline(folder, builder, server, version):
    subprocess.run(
        [ROOT / "tools" / "wheels", version, folder / "wheels"], env=os.environ | {"PYTHON": builder}, check=True
    )
    subprocess.run([server, "-m", "venv", folder / "venv"], check=True)
    offline = ["--isolated", "--quiet", "--no-index", "--find-links", folder / "wheels"]
    subprocess.run([folder / "venv" / "bin" / "pip", "install", *offline, "pitwatch"], check=True)
    return folder / "venv" / "bin"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install_offline(tmp_path_factory.mktemp("server"), sys.executable, "python3.13", "3.13")


def test_wheels_gathered_by_a_newer_python_install_on_an_older_one(tmp_path):
    programs = install_offline(tmp_path, "python3.13", sys.executable, OWN_VERSION)
    assert subprocess.run([programs / "pitwatch", "edge", "--json"], capture_output=True).returncode == 0


def test_the_demo_deals_a_round_and_prints_its_report(installed, start_program):
    url, http = f"http://127.0.0.1:{free_port()}", requests.Session()
    http.trust_env = False
    start_program(installed / "pitwatch", "demo", "--listen", url.removeprefix("http://"))

    def send(kind, **fields):
        return http.post(f"{url}/api/tables/T1/commands", json={"id": str(uuid.uuid4()), "type": kind} | fields).json()

    wait_for(
        lambda: http.post(f"{url}/api/login", json={"user": "supervisor", "password": PASSWORD}).ok, "the demo", 300
    )
    wait_for(lambda: http.get(f"{url}/api/tables/T1").json()["devices"][0]["status"] == "online")
    send("wager", seat=1, ante=1000)
    http.post(f"{url}/api/demo/tables/T1/pull", json={})
    send("decide", seat=1, decision="stand")
    assert send("reveal")["phase"] == "showdown"
    assert http.get(f"{url}/static/vendor/socket.io.esm.min.js").ok
    assert http.get(f"{url}/audit/report.pdf").content.startswith(b"%PDF")


@pytest.mark.parametrize("issuer", ["pitwatch", "openssl"])
def test_a_camera_worker_accepts_the_authority(issuer, installed, make_venue):
    venue = make_venue("tls: {certificate: tls.crt, key: tls.key}\n" + TABLES)
    if issuer == "pitwatch":
        authority = venue.http.verify = venue.cli("certificate", "127.0.0.1", check=True).stdout.strip()
        venue.start()
        subprocess.run(
            [installed / "python", "-c", STRICT_CLIENT, authority, str(venue.config.listen.port)], check=True
        )
    else:
        authority = venue.http.verify = str(venue.folder / "ca.crt")
        for words in (
            "req -x509 -newkey rsa:2048 -nodes -subj /CN=House -keyout ca.key -out ca.crt",
            "req -newkey rsa:2048 -nodes -subj /CN=pit -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out csr",
            "x509 -req -in csr -CA ca.crt -CAkey ca.key -copy_extensions copy -out tls.crt",
        ):
            subprocess.run(["openssl", *words.split()], cwd=venue.folder, check=True, capture_output=True)
        venue.start()
    worker = subprocess.run(
        [
            installed / "pitwatch",
            "camera",
            "run",
            "--url",
            venue.url,
            "--source",
            "none.avi",
            "--certificate",
            authority,
        ],
        env=os.environ | {"PITWATCH_CAMERA_TOKEN": "unknown"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "does not know this token" in worker.stderr
