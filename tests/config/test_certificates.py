"""Beyond loopback there is only HTTPS, with a certificate that looks after itself and an authority with limits."""

import os
import shutil
import socket
import ssl
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
import requests
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from hardware.camera.this_machine import own_addresses
from hardware.camera.uplink import Uplink
from service.basics.clock import DAY_MS, steady_ms
from service.cameras.tokens import CameraId, issue_token
from service.config.certificate_files import authority_of, certificate_files, read_certificate, served_tls
from service.config.certificate_names import alternative_names, hosts_in
from service.config.settings import Tls, load_config
from service.games.alerts import AlertRaised
from service.ledger.ledger import Ledger
from service.runtime.certificate_monitor import CertificateMonitor
from tests.support.evidence import Casino, run
from tools.harness.venue import PASSWORD, pitwatch, wait_for

OPEN = "listen: 0.0.0.0:8300\n"
OTHER_SITES = ["bank.example", "example", "notpit.example", "198.51.100.7", "192.0.2.11", "2001:db8::1"]


def key_in(path):
    if not path.exists():
        key = ec.generate_private_key(ec.SECP256R1())
        form = serialization.PrivateFormat.PKCS8
        path.write_bytes(key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption()))
    return serialization.load_pem_private_key(path.read_bytes(), None)


def sign(holder, signer, subject, days, extensions):
    """Writes a certificate that is valid between two `days`, counted from today."""
    key, signing_key = key_in(holder.key), key_in(signer.key)
    issuer = subject if holder == signer else read_certificate(signer.certificate).subject
    starts, ends = (datetime.now(UTC) + timedelta(days=day) for day in days)
    serial_number = x509.random_serial_number()
    builder = x509.CertificateBuilder(issuer, subject, key.public_key(), serial_number, starts, ends, extensions)
    certificate = builder.sign(signing_key, hashes.SHA256())
    holder.certificate.write_bytes(certificate.public_bytes(serialization.Encoding.PEM))
    return holder


def redate(holder, signer, days):
    old = read_certificate(holder.certificate)
    sign(holder, signer, old.subject, days, list(old.extensions))


def unlimited_authority(files, name, days=(-1, 7000)):
    """As another issuer's may be, and as Pitwatch's was up to version 0.3."""
    only_signs_certificates = x509.KeyUsage(*[False] * 5, True, True, False, False)
    values = [
        x509.BasicConstraints(True, 0),
        only_signs_certificates,
        x509.SubjectKeyIdentifier.from_public_key(key_in(files.key).public_key()),
    ]
    extensions = [x509.Extension(value.oid, isinstance(value, x509.BasicConstraints), value) for value in values]
    return sign(files, files, x509.Name.from_rfc4514_string(f"CN={name}"), days, extensions)


def server_certificate(files, authority, host, days=(-1, 400)):
    signer = x509.AuthorityKeyIdentifier.from_issuer_public_key(key_in(authority.key).public_key())
    extensions = [x509.Extension(value.oid, False, value) for value in (alternative_names([host]), signer)]
    return sign(files, authority, x509.Name.from_rfc4514_string("CN=A server"), days, extensions)


def pair(folder, name):
    return Tls(certificate=folder / f"{name}.crt", key=folder / f"{name}.key")


def refusal(files, trusted, host):
    """Why OpenSSL, trusting one file, refuses a server with this pair as `host`; or None. It all happens in memory."""
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(files.certificate, files.key)
    to_client, to_server = ssl.MemoryBIO(), ssl.MemoryBIO()
    trusting = ssl.create_default_context(cafile=trusted)
    trusting.verify_flags |= ssl.VERIFY_X509_STRICT  # as from Python 3.13
    client = trusting.wrap_bio(to_client, to_server, server_hostname=host)
    server = serving.wrap_bio(to_server, to_client, server_side=True)
    for end in (client, server):
        with suppress(ssl.SSLWantReadError):
            end.do_handshake()
    try:
        client.do_handshake()
    except ssl.SSLCertVerificationError as error:
        return error.verify_message
    return None


class Office(Casino):
    """A venue that is open to the network, without its server."""

    def __init__(self, folder, settings=OPEN):
        super().__init__(folder, settings)
        self.tls = certificate_files(self.config)
        self.authority = authority_of(self.tls)
        self.monitor = CertificateMonitor(self.config, self.ledger)

    def alerts(self):
        self.monitor.look()
        return [entry.data for entry in self.ledger.entries(AlertRaised.type)]

    def accepted_as(self, host):
        return refusal(self.tls, self.authority.certificate, host) is None


@pytest.fixture
def office(tmp_path):
    office = Office(tmp_path / "venue")
    assert office.cli("certificate", "pit.example", "192.0.2.10").exit_code == 0
    return office


def open_to_the_network(venue, more=""):
    """Has a venue listen on every address of this machine."""
    written = venue.config_path.read_text().replace("listen: 127.0.0.1:", "listen: 0.0.0.0:")
    venue.config_path.write_text(f"{more}\n{written}")
    venue.url = venue.url.replace("http:", "https:")
    tls = certificate_files(venue.config)
    venue.http.verify = str(authority_of(tls).certificate)
    return tls


@pytest.mark.parametrize(
    ("settings", "is_encrypted"),
    [
        ("venue: Default", False),
        ("listen: localhost:8300", False),
        ("listen: '[::1]:8300'", False),
        ("listen: 0.0.0.0:8300\nbehind_proxy: true", False),
        ("listen: 0.0.0.0:8300", True),
        ("listen: '[::]:8300'", True),
        ("listen: 192.0.2.10:8300\ntls: off", True),
        ("listen: 127.pit.example:8300", True),
        ("listen: '0:8300'", True),
    ],
)
def test_only_loopback_and_a_declared_proxy_go_without_tls(tmp_path, settings, is_encrypted):
    (path := tmp_path / "config.yaml").write_text(settings)
    assert (served_tls(load_config(path)) is not None) == is_encrypted


def test_config_check_says_what_a_start_will_make_and_makes_nothing(tmp_path):
    (path := tmp_path / "config.yaml").write_text(f"{OPEN}tls: off")
    checked = run("config", "check", "--config", path)
    assert (checked.exit_code, "`tls: off` does not apply" in checked.stderr) == (0, True)
    assert str(tmp_path / "pitwatch-authority.crt") in checked.stdout
    assert [*tmp_path.iterdir()] == [path]


def test_an_open_port_serves_only_https_and_renews_its_certificate_under_its_cameras(make_venue, tmp_path, caplog):
    cameras = "[{source: none.avi}, {view: window}]"
    venue = make_venue(f"tables: [{{id: T1, game: three_card_draw, cameras: {cameras}}}]")
    tls = open_to_the_network(venue, "tls: off")
    authority = authority_of(tls)
    port = venue.config.listen.port
    venue.http.verify = False  # until the service has made its authority
    hasty = "from service.runtime import monitor; monitor.Monitor.look_every_s = 0.1; from service.cli import main"
    with pytest.warns(match="Unverified HTTPS request"):
        venue.start([sys.executable, "-c", f"{hasty}; main()"])
    venue.http.close()
    venue.http.verify = str(authority.certificate)
    assert str(authority.certificate) in venue.log_path.read_text()

    for address in own_addresses():
        if address.version == 4 and not address.is_link_local:
            assert venue.http.get(f"https://{address}:{port}/healthz").ok
    assert refusal(tls, authority.certificate, socket.gethostname()) is None
    with pytest.raises(requests.ConnectionError):
        venue.http.post(f"http://127.0.0.1:{port}/api/login", json={"user": "dealer", "password": PASSWORD})

    with Ledger(venue.config.database) as ledger:
        token = issue_token(ledger, CameraId("T1", "window"))
    copies = [shutil.copy(files.certificate, tmp_path) for files in (tls, authority)]
    remote_workers = [Uplink(venue.url, token, tmp_path / copy) for copy in copies]
    venue.wait_until(lambda view: "has not connected" not in view["devices"][0]["problem"])

    ageing = Tls(certificate=shutil.copy(tls.certificate, tmp_path / "ageing.crt"), key=tls.key)
    redate(ageing, authority, (-800, 24))
    ageing.certificate.replace(tls.certificate)
    wait_for(lambda: "Renewed the TLS certificate" in venue.log_path.read_text(), "the renewal")
    served = x509.load_pem_x509_certificate(ssl.get_server_certificate(venue.config.listen).encode())
    assert served.not_valid_after_utc > datetime.now(UTC) + timedelta(days=800)
    for worker in remote_workers:
        assert worker.send("heartbeat", {"problem": ""})["view"] == "window"
    assert "Cannot reach the service" not in venue.log_path.read_text()  # as the server's own worker would say

    # Each of these is from the same authority as the service's certificate, or for the same address.
    sibling = server_certificate(pair(tmp_path, "sibling"), authority, "127.0.0.1")
    stranger = unlimited_authority(pair(tmp_path, "stranger"), "Stranger")
    for files in (sibling, stranger):
        assert Uplink(venue.url, token, files.certificate).send("heartbeat", {"problem": ""}) is None
    assert f"{port}: its key is not that of the certificate given with --certificate" in caplog.text


def test_a_start_renews_an_expired_certificate_and_raises_the_alert_about_an_unlimited_authority(make_venue):
    venue = make_venue("tables: []")
    tls = open_to_the_network(venue)
    authority = unlimited_authority(authority_of(tls), "Pitwatch (Pitwatch authority)")
    server_certificate(tls, authority, "127.0.0.1", days=(-825, -1))
    venue.start()
    wait_for(lambda: "authority_unlimited" in venue.get("/api/alerts").text, "the alert")


@pytest.mark.parametrize("hosts", [("pit.example", "192.0.2.10"), ("pit.example",), ("192.0.2.10",), ("2001:db8::2",)])
def test_the_authority_cannot_vouch_for_another_site(tmp_path, hosts):
    office = Office(tmp_path / "venue")
    office.cli("certificate", *hosts)
    for host in [*hosts, *OTHER_SITES]:
        signed = server_certificate(pair(tmp_path, "site"), office.authority, host)
        why = refusal(signed, office.authority.certificate, host)
        assert why is None if host in hosts else "subtree violation" in why


def test_a_name_beyond_the_authority_needs_a_new_one_and_never_cuts_tablets_off_unasked(office):
    first = office.authority.certificate.read_bytes(), office.authority.key.read_bytes()
    assert office.cli("certificate", "--add", "floor.pit.example").exit_code == 0
    refused = office.cli("certificate", "--add", "192.0.2.11")
    assert (refused.exit_code, "--new-authority" in refused.stderr) == (2, True)
    assert (office.authority.certificate.read_bytes(), office.authority.key.read_bytes()) == first
    hosts = ["pit.example", "192.0.2.10", "floor.pit.example"]
    assert all(map(office.accepted_as, hosts))

    key = office.tls.key.read_bytes()
    assert office.cli("certificate", "--add", "192.0.2.11", "--new-authority").exit_code == 0
    assert all(map(office.accepted_as, [*hosts, "192.0.2.11"]))
    assert office.tls.key.read_bytes() == key
    assert office.authority.key.read_bytes() != first[1]


def test_a_lost_certificate_is_made_again_for_the_authoritys_names(office):
    office.tls.certificate.unlink()
    office.cli("certificate")
    assert hosts_in(read_certificate(office.tls.certificate)) == ["pit.example", "192.0.2.10"]


def test_config_check_notices_that_the_server_has_another_address(office):
    office.config_path.write_text("listen: 192.0.2.99:8300")
    assert "certificate --add 192.0.2.99" in office.cli("config", "check").stderr


@pytest.mark.parametrize(("days", "is_renewed"), [((-700, 100), False), ((-740, 80), True), ((300, 900), True)])
def test_the_own_certificate_is_renewed_in_good_time_and_after_a_wrong_clock(office, days, is_renewed):
    redate(office.tls, office.authority, days)
    before = office.tls.certificate.read_bytes()
    assert office.alerts() == []
    assert (office.tls.certificate.read_bytes() != before) == is_renewed
    assert office.accepted_as("pit.example")


def test_a_renewal_that_fails_raises_an_alert_once_a_week(office, monkeypatch):
    redate(office.tls, office.authority, (-740, 80))
    office.authority.key.unlink()
    (alert,) = office.alerts()
    assert (alert["kind"], "pitwatch-authority.key" in alert["message"]) == ("certificate_expiring", True)
    assert office.alerts() == [alert]
    monkeypatch.setattr("service.runtime.monitor.steady_ms", lambda: steady_ms() + 7 * DAY_MS)
    assert office.alerts() == [alert, alert]


def test_an_alert_comes_half_a_year_before_the_authority_expires(office):
    redate(office.authority, office.authority, (-7000, 170))
    (alert,) = office.alerts()
    assert (alert["kind"], "--new-authority" in alert["message"]) == ("certificate_expiring", True)


@pytest.mark.parametrize(("own_days", "issuer_days", "alerts"), [(40, 400, 0), (29, 400, 1), (200, 29, 1)])
def test_an_alert_comes_a_month_before_another_issuers_chain_expires(tmp_path, own_days, issuer_days, alerts):
    office = Office(tmp_path / "venue", "tls: {certificate: house.crt, key: house.key}")
    issuer = unlimited_authority(pair(tmp_path, "issuer"), "House", days=(-1, issuer_days))
    server_certificate(office.tls, issuer, "pit.example", days=(-1, own_days))
    chain = office.tls.certificate.read_bytes() + issuer.certificate.read_bytes()
    office.tls.certificate.write_bytes(chain)
    assert [alert["kind"] for alert in office.alerts()] == ["certificate_expiring"] * alerts
    assert office.tls.certificate.read_bytes() == chain


def test_an_alert_comes_before_a_certificate_that_was_made_for_a_proxy_expires(tmp_path):
    office = Office(tmp_path / "venue", "behind_proxy: true")
    office.cli("certificate", "pit.example")
    redate(office.tls, office.authority, (-800, 24))
    (alert,) = office.alerts()
    assert "have the proxy load it" in alert["message"]


def test_an_unlimited_authority_is_warned_of_until_it_is_replaced(tmp_path):
    office = Office(tmp_path / "venue")
    unlimited_authority(office.authority, "Pitwatch (Pitwatch authority)")
    server_certificate(office.tls, office.authority, "pit.example")
    assert [alert["kind"] for alert in office.alerts()] == ["authority_unlimited"]
    assert "can sign for any site" in office.cli("config", "check").stderr

    assert office.cli("certificate", "--new-authority").exit_code == 0
    assert "can sign for any site" not in office.cli("config", "check").stderr
    assert office.accepted_as("pit.example")
    forged = server_certificate(pair(tmp_path, "site"), office.authority, "bank.example")
    assert refusal(forged, office.authority.certificate, "bank.example") == "permitted subtree violation"


def test_a_camera_worker_uses_plain_http_only_on_its_own_machine():
    """Making an uplink opens no connection."""
    elsewhere = ip_address("198.51.100.7")
    assert elsewhere not in own_addresses()
    with pytest.raises(ValueError, match="unencrypted"):
        Uplink(f"http://{elsewhere}:8300", "token", None)
    for host in ("localhost", "[::1]", *(address for address in own_addresses() if address.version == 4)):
        Uplink(f"http://{host}:8300", "token", None)


def test_a_cameras_password_is_refused_on_the_command_line(make_venue):
    venue = make_venue("tables: []").start()
    words = ("camera", "run", "--url", venue.url, "--source", f"rtsp://pit:s3cret@{venue.config.listen}/live")
    refused = pitwatch(*words, env=os.environ | {"PITWATCH_CAMERA_TOKEN": "unknown"})
    assert (refused.returncode, "PITWATCH_CAMERA_SOURCE" in refused.stderr) == (2, True)
    assert "s3cret" not in refused.stderr
