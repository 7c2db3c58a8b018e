import pytest


@pytest.fixture(autouse=True)
def quick_passphrases(monkeypatch):
    monkeypatch.setattr("service.replica.keys.SCRYPT_COST", 16)
