"""A tablet's login, commands and socket through real reverse proxies that hold the certificate."""

import json
import re
from contextlib import closing
from pathlib import Path

import pytest
import websocket

from tools.harness.venue import PASSWORD, TABLES, free_port, wait_for

MANUAL = (Path(__file__).parents[2] / "docs" / "install.md").read_text()


def nginx(folder, port, venue):
    location = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1].replace(
        "127.0.0.1:8300", str(venue.config.listen)
    )
    spools = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid {folder}/nginx.pid; events {{}}
        http {{
          access_log off; {spools}
          server {{
            listen 127.0.0.1:{port} ssl;
            ssl_certificate {venue.folder}/pitwatch.crt; ssl_certificate_key {venue.folder}/pitwatch.key;
            {location}
          }}
        }}""")
    return "nginx", "-e", "stderr", "-c", folder / "nginx.conf"


def traefik(folder, port, venue):
    pair = {"certFile": f"{venue.folder}/pitwatch.crt", "keyFile": f"{venue.folder}/pitwatch.key"}
    routes = {
        "routers": {"pit": {"rule": "PathPrefix(`/`)", "service": "pit", "tls": {}}},
        "services": {"pit": {"loadBalancer": {"servers": [{"url": venue.url}]}}},
    }
    (folder / "routes.yaml").write_text(
        json.dumps({"http": routes, "tls": {"stores": {"default": {"defaultCertificate": pair}}}})
    )
    offline = ("--global.checkNewVersion=false", "--global.sendAnonymousUsage=false")
    return "traefik", *offline, f"--entryPoints.web.address=127.0.0.1:{port}", "--providers.file.filename=routes.yaml"


@pytest.mark.parametrize("proxy", [nginx, traefik])
def test_a_round_is_played_and_pushed_through_the_proxy(proxy, make_venue, start_program, tmp_path):
    venue, port = make_venue("behind_proxy: true\n" + TABLES).start(), free_port()
    venue.http.verify = venue.cli("certificate", "127.0.0.1", check=True).stdout.strip()
    start_program(*proxy(tmp_path, port, venue))
    venue.url = venue.http.headers["Origin"] = f"https://127.0.0.1:{port}"
    wait_for(lambda: venue.get("/healthz", None).ok, "the proxy")
    cookie = venue.post("/api/login", {"user": "dealer", "password": PASSWORD}, None).headers["Set-Cookie"]
    assert "Secure" in cookie

    url = f"wss://127.0.0.1:{port}/socket.io/?EIO=4&transport=websocket"
    options = {"sslopt": {"ca_certs": venue.http.verify}, "cookie": cookie.split(";")[0], "http_no_proxy": ["*"]}
    with pytest.raises(websocket.WebSocketBadStatusException):
        websocket.create_connection(url, 60, origin="https://other.example", **options)
    with closing(websocket.create_connection(url, 60, origin=venue.url, **options)) as line:
        messages = iter(line.recv, "")
        line.send("40")
        next(each for each in messages if each.startswith("40"))
        line.send('42["watch",{"table":"T1"}]')
        venue.play_round()
        assert any('"house_net":-5000' in each for each in messages)
