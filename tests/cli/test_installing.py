"""An installer's ordinary slips are named, with exit status 2."""

from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat
from cryptography.x509 import verification

from service.cli import main
from tests.support.evidence import Casino, run


@pytest.mark.parametrize(
    ("certificate", "key", "said"),
    [
        ("pem", "key", ""),
        ("pem", "absent", "Cannot read the TLS key"),
        ("der", "key", "holds no certificate in PEM form"),
        ("key", "pem", "holds no certificate in PEM form"),
        ("pem", "locked", "has a passphrase"),
        ("pem", "other", "is not that of the first certificate"),
        ("cut", "key", "damaged"),
    ],
)
def test_the_tls_files_are_tried(tmp_path, certificate, key, said):
    own, other = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    name, now = x509.Name.from_rfc4514_string("CN=pit"), datetime.now(UTC)
    signed = x509.CertificateBuilder(name, name, own.public_key(), 1, now, now).sign(own, hashes.SHA256())
    files = {
        "pem": signed.public_bytes(Encoding.PEM),
        "cut": signed.public_bytes(Encoding.PEM)[:200],
        "der": signed.public_bytes(Encoding.DER),
        "key": own.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, serialization.NoEncryption()),
        "other": other.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, serialization.NoEncryption()),
        "locked": own.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, serialization.BestAvailableEncryption(b"word")),
        "config.yaml": f"tls: {{certificate: {certificate}, key: {key}}}".encode(),
    }
    for file, content in files.items():
        (tmp_path / file).write_bytes(content)
    result = run("config", "check", "--config", tmp_path / "config.yaml")
    assert (result.exit_code, said in result.stderr) == (2 if said else 0, True)


def test_a_missing_configuration_says_how_to_get_one(tmp_path):
    assert "pitwatch init" in run("user", "list", "--config", tmp_path / "config.yaml").stderr


def test_a_command_that_is_cut_short_never_exits_as_if_a_check_had_failed(tmp_path, monkeypatch):
    assert CliRunner().invoke(main, ["init", "--config", tmp_path / "config.yaml"], input="").exit_code == 2

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("service.evidence.verify.checks.verify_ledger", interrupt)
    assert run("verify", "--config", tmp_path / "config.yaml").exit_code == 130


def test_restoring_on_a_new_server_asks_for_the_backup_and_the_key(tmp_path):
    backup, checkpoint = Casino(tmp_path / "old").cli("backup").stdout.splitlines()
    (config := tmp_path / "config.yaml").write_text("venue: New")
    refused = run("restore", checkpoint, "--config", config)
    assert (refused.exit_code, "such as a checkpoint" in refused.stderr) == (2, True)
    restored = run("restore", backup, "--config", config)
    assert (restored.exit_code, "do not hold the signing key" in restored.stderr) == (0, True)


def test_the_venues_certificate_draws_no_objection_and_is_renewed_for_the_same_names(tmp_path):
    (config := tmp_path / "config.yaml").write_text("tls: {certificate: a.crt, key: a.key}\nlisten: 192.0.2.10:8300")
    assert "Leave out any https://" in run("certificate", "https://pit:8300", "--config", config).stderr
    run("certificate", "Pit.example", "192.0.2.10", "--config", config)
    authority = (tmp_path / "pitwatch-authority.crt").read_bytes()
    assert run("certificate", "--config", config).stdout.strip() == str(tmp_path / "pitwatch-authority.crt")
    assert "a.crt" not in run("config", "check", "--config", config).stderr
    trusted = verification.PolicyBuilder().store(verification.Store([x509.load_pem_x509_certificate(authority)]))
    own = x509.load_pem_x509_certificate((tmp_path / "a.crt").read_bytes())
    assert len(trusted.build_server_verifier(x509.DNSName("pit.example")).verify(own, [])) == 2
    assert {key.stat().st_mode & 0o077 for key in tmp_path.glob("*.key")} == {0}


def test_what_clients_would_refuse_in_another_certificate_is_named(tmp_path):
    key, name, now = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=pit"), datetime.now(UTC)
    old = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=901), now - timedelta(days=1))
    (tmp_path / "a.crt").write_bytes(old.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM))
    (tmp_path / "a.key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, serialization.NoEncryption()))
    (config := tmp_path / "config.yaml").write_text("tls: {certificate: a.crt, key: a.key}")
    checked = run("config", "check", "--config", config)
    assert checked.exit_code == 0
    assert all(said in checked.stderr for said in ("expired on", "900 days", "no subjectAltName", "serverAuth"))
    assert "from another issuer" in run("certificate", "pit", "--config", config).stderr
