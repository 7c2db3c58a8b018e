"""Starting, stopping, failing and recovering, with the real server."""

import os
import resource
import signal
import socket
import ssl
import stat
import sys
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

import pytest
import socketio
import websocket

from hardware.camera.uplink import Uplink
from hardware.simulators import BeeTekShoe
from service.basics.clock import HOUR_MS, now_ms
from service.config.settings import load_config
from service.ledger.events.venue import BackupMade
from service.ledger.ledger import Ledger
from service.ledger.staff import StaffLogins
from service.runtime.daily_backup import backup_is_due
from service.runtime.threads import most_sockets
from tools.harness.processes import worker_of
from tools.harness.venue import PASSWORD, TABLES, pitwatch, wait_for


def test_init_sets_up_a_venue_and_overwrites_nothing(tmp_path):
    path = tmp_path / "venue" / "config.yaml"
    words = ("init", "--supervisor", "boss", "--password-stdin", "--config", path)
    assert pitwatch(*words, input=PASSWORD).returncode == 0
    config = load_config(path)
    key = config.signing_key_path.read_bytes()
    assert f'serve --config "{path}"' in path.with_name("pitwatch.service").read_text()
    path.write_text(mine := path.read_text() + "# mine\n")
    assert pitwatch(*words, input="another password").returncode == 0
    assert (path.read_text(), config.signing_key_path.read_bytes()) == (mine, key)
    with Ledger(config.database) as ledger:
        assert StaffLogins(ledger).check("boss", PASSWORD).role == "supervisor"


def test_a_second_service_is_refused_and_the_first_stops_cleanly_with_sockets_open(venue):
    second = venue.cli("serve")
    assert (second.returncode, "already running" in second.stderr) == (2, True)
    clients = [venue.connect("dealer"), venue.connect("auditor", transports=["polling"])]
    venue.server.send_signal(signal.SIGTERM)
    assert venue.server.wait(60) == 0
    wait_for(lambda: not any(client.connected for client in clients), "the sockets to close")
    with Ledger(venue.config.database) as ledger:
        assert ledger.entry(ledger.last_id()).type == "service_stopped"
    assert '"level":"error"' not in venue.log_path.read_text()


def test_the_worker_ends_with_its_master(venue):
    venue.connect("dealer")
    venue.server.kill()
    assert wait_for(venue.is_down, "the port to close")


def test_a_full_disk_refuses_commands_loudly_and_the_table_recovers_into_a_hold(venue):
    venue.send("wager", seat=1, ante=1000, first3=0)
    venue.pull("5h 6d")
    worker, unlimited = worker_of(venue.server.pid), resource.RLIM_INFINITY
    venue.token("supervisor")
    log_size = Path(f"{venue.config.database}-wal").stat().st_size
    resource.prlimit(worker, resource.RLIMIT_FSIZE, (log_size, unlimited))
    venue.ports["T1"].write(BeeTekShoe().pull("7c"))
    assert "Nothing is being recorded" in venue.wait_until(lambda view: view["fault"])["fault"]
    refused = venue.attempt("call_supervisor", id="retried")
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "disk_failed")
    assert venue.get("/healthz", None).status_code == 503
    assert "pitwatch_tables_not_recording 1.0" in venue.get("/metrics").text

    resource.prlimit(worker, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    view = venue.wait_until(lambda view: not view["fault"])
    assert (view["phase"], view["hold"]["code"], view["cards_read"], view["call"]) == ("held", "write_failed", 2, None)
    assert venue.send("call_supervisor", id="retried")["call"]
    assert venue.cli("verify").returncode == 0


def test_a_backup_taken_in_play_restores_into_a_new_epoch_and_the_old_ledger_is_kept(venue):
    venue.play_round()
    copy = Path(venue.cli("backup").stdout.splitlines()[0])
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    venue.play_round()
    epoch = venue.get("/api/tables/T1/rounds/2").json()["epoch"]
    assert "already running" in venue.cli("restore", copy).stderr
    venue.kill()

    (damaged := venue.folder / "damaged.db").write_bytes(copy.read_bytes()[:-5000])
    refused = venue.cli("restore", damaged)
    assert (refused.returncode, "Nothing was restored" in refused.stderr) == (2, True)

    assert venue.cli("restore", copy).returncode == 0
    old_token = venue.token("dealer")
    venue.forget_logins()
    venue.start()
    assert venue.get("/api/tables", None, headers={"Authorization": f"Bearer {old_token}"}).status_code == 401
    assert venue.play_round()["round"] == 3
    assert venue.get("/api/tables/T1/rounds/2").json()["epoch"] > epoch
    assert venue.cli("verify").returncode == 0
    (kept,) = venue.config.database.parent.glob("*.replaced-*Z")
    with Ledger(kept) as old:
        assert len(list(old.entries("round_closed"))) == 2


def test_a_backup_is_made_once_each_gaming_day_and_old_ones_are_pruned(make_venue):
    venue = make_venue("backups: {folder: copies, keep: 1}\n" + TABLES).start()
    with Ledger(venue.config.database) as ledger:
        (made,) = wait_for(lambda: ledger.latest(BackupMade.type), "the daily backup")
        assert not backup_is_due(venue.config, ledger, made.time_ms)
        assert backup_is_due(venue.config, ledger, now_ms() + 25 * HOUR_MS)
    newest, checkpoint = venue.cli("backup").stdout.splitlines()
    assert [str(path) for path in (venue.folder / "copies").glob("*.db")] == [newest]
    assert venue.cli("verify", "--checkpoint", checkpoint).returncode == 0


def test_sockets_beyond_the_pool_are_refused_and_http_still_answers(make_venue):
    venue = make_venue("tables: []").start()
    for _ in range(most_sockets(0)):
        venue.connect("auditor")
    with pytest.raises(socketio.exceptions.ConnectionError):
        venue.connect("auditor")
    assert venue.get("/api/tables").json() == {"tables": []}


def test_tls_carries_pages_and_sockets_through_a_renewal(make_venue):
    venue = make_venue("tls: {certificate: tls.crt, key: tls.key}\n" + TABLES)
    missing = venue.cli("serve")
    assert (missing.returncode, "tls.crt" in missing.stderr) == (2, True)
    venue.http.verify = venue.cli("certificate", "127.0.0.1", check=True).stdout.strip()
    venue.start()
    camera = Uplink(venue.url, "unknown", venue.config.tls.certificate)
    assert "Secure" in venue.post("/api/login", {"user": "dealer", "password": PASSWORD}, None).headers["Set-Cookie"]
    # Socket.IO's own client would share the connection between threads, which OpenSSL does not allow.
    url = f"wss://{venue.config.listen}/socket.io/?EIO=4&transport=websocket"
    options = {"sslopt": {"ca_certs": venue.http.verify}, "suppress_origin": True, "http_no_proxy": ["*"]}
    with closing(websocket.create_connection(url, timeout=60, **options)) as line:
        messages = iter(line.recv, "")
        line.send(f'40{{"token":"{venue.token("dealer")}"}}')
        next(each for each in messages if each.startswith("40"))
        for number in range(50):
            line.send(f'42{number}["watch",{{"table":"T1"}}]')
        answers = islice((each for each in messages if each.startswith("43")), 50)
        assert [*answers] == [f"43{number}[{{}}]" for number in range(50)]
        first, worker = ssl.get_server_certificate(venue.config.listen), worker_of(venue.server.pid)
        venue.config.tls.key.unlink()
        assert ssl.get_server_certificate(venue.config.listen) == first
        venue.cli("certificate", check=True)
        for process in (venue.server.pid, worker):
            os.kill(process, signal.SIGHUP)
        wait_for(lambda: "Playing on" in venue.log_path.read_text())
        assert ssl.get_server_certificate(venue.config.listen) == venue.config.tls.certificate.read_text() != first
        camera.send("heartbeat", {"problem": ""})  # a worker that knew the old key reads the file again
        assert camera.refused.is_set()
        venue.send("wager", seat=1, ante=1500, first3=0)
        assert any('"ante":1500' in each for each in messages)
        venue.server.send_signal(signal.SIGTERM)
        assert venue.server.wait(60) == 0
    assert '"level":"error"' not in venue.log_path.read_text()


def test_a_request_that_stops_half_way_over_tls_gives_its_thread_back(make_venue):
    venue = make_venue("tls: {certificate: tls.crt, key: tls.key}\ntables: []")
    venue.http.verify = venue.cli("certificate", "127.0.0.1", check=True).stdout.strip()
    hasty = "from service.runtime import worker; worker.STALLED_AFTER_S = 2; from service.cli import main; main()"
    venue.start([sys.executable, "-c", hasty])
    trusting = ssl.create_default_context(cafile=venue.http.verify)
    with ExitStack() as lines:
        greeting, *requests = (lines.enter_context(socket.create_connection(venue.config.listen, 60)) for _ in range(3))
        greeting.sendall(b"\x16\x03\x01")
        head, body = (lines.enter_context(trusting.wrap_socket(each, server_hostname="127.0.0.1")) for each in requests)
        head.sendall(b"GET /healthz HT")
        body.sendall(b"POST /api/login HTTP/1.1\r\nHost: pit\r\nContent-Length: 50\r\n\r\n{")
        assert (greeting.recv(1), head.recv(1)) == (b"", b"")
        assert body.makefile("rb").read().startswith(b"HTTP/1.1 400")


def test_behind_a_proxy_its_host_and_scheme_count_and_the_metrics_token_opens_only_metrics(make_venue):
    venue = make_venue("behind_proxy: true\nmetrics_token: for-the-scraper-only\n" + TABLES).start()
    proxied = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "pit.example", "Origin": "https://pit.example"}
    reply = venue.post("/api/login", {"user": "dealer", "password": PASSWORD}, None, headers=proxied)
    assert "Secure" in reply.headers["Set-Cookie"]
    traefik = {"X-Forwarded-Proto": "wss", "X-Forwarded-Host": "pit.example"}
    for origin, status in (("https://pit.example", 200), ("https://other.example", 400)):
        opened = venue.get("/socket.io/?EIO=4&transport=polling", None, headers=traefik | {"Origin": origin})
        assert opened.status_code == status
    venue.play_round()
    scraper = {"Authorization": "Bearer for-the-scraper-only"}
    assert "pitwatch_rounds_total 1.0" in venue.get("/metrics", None, headers=scraper).text
    assert venue.get("/api/tables", None, headers=scraper).status_code == 401
