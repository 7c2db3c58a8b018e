from pathlib import Path, PurePosixPath

import pytest
from click.testing import CliRunner

from service.cli import main
from service.config.replica_address import (
    FolderAddress,
    S3Address,
    SftpAddress,
    address_with_secrets,
    replica_address,
    require_apart,
)

HERE = Path("/srv/venue")
COPY = PurePosixPath("/srv/copy")

READ_AS = {
    "a/../copy/": FolderAddress(HERE / "copy"),
    " ../my copy ": FolderAddress(Path("/srv/my copy")),
    "file:///mnt/my%20copy": FolderAddress(Path("/mnt/my copy")),
    "/mnt/smb:host@nas/100%25": FolderAddress(Path("/mnt/smb:host@nas/100%25")),
    "sftp://pit@nas/srv/copy": SftpAddress("pit", "nas", 22, COPY),
    "SFTP://pit:hush@NAS:2222//srv/copy/": SftpAddress("pit", "nas", 2222, COPY, "hush"),
    "sftp://pit:hush/#?:@[::1]:23/srv/copy": SftpAddress("pit", "::1", 23, COPY, "hush/#?:"),
    "sftp://pit@venue.example:hush@1%25@nas/srv/copy": SftpAddress("pit@venue.example", "nas", 22, COPY, "hush@1%"),
    "sftp://pit@nas/~/a%40b?key=my.key": SftpAddress("pit", "nas", 22, PurePosixPath("a@b"), key_file=HERE / "my.key"),
    "s3://bucket": S3Address("bucket", ""),
    "s3://id:hush/+@bucket/a/b/?region=eu-west-2": S3Address("bucket", "a/b", "", "eu-west-2", None, "id", "hush/+"),
    "s3://bucket/a?endpoint=store:9000&ca=ca.pem": S3Address(
        "bucket", "a", "https://store:9000", ca_file=HERE / "ca.pem"
    ),
    "s3://bucket/a?endpoint=http://[::1]:9000/": S3Address("bucket", "a", "http://[::1]:9000"),
}


@pytest.mark.parametrize(("text", "address"), READ_AS.items())
def test_an_address_is_read_written_again_and_shown_without_its_secret(text, address):
    assert replica_address(text, HERE) == address
    assert replica_address(address_with_secrets(address), Path("/elsewhere")) == address
    assert "hush" not in f"{address} {address!r}"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "must be a folder"),
        ("copy\0", "must be a folder"),
        ("ftp://pit:hush@nas/copy", "sftp:// or s3://"),
        ("sftp:/pit:hush@nas/copy", "sftp:// or s3://"),
        ("sftp//pit:hush@nas/copy", "sftp:// or s3://"),
        ("pit:hush@nas:/copy", "sftp:// or s3://"),
        (r"\\nas\copy", "mount the share"),
        ("file://nas/copy", "three slashes"),
        ("~nobody-of-this-name/copy", "does not exist"),
        ("sftp://nas/copy", "written like"),
        ("sftp://pit:hush/copy", "written like"),
        ("sftp://pit:hush@/copy", "written like"),
        ("sftp://pit:hush@[::1/copy", "written like"),
        ("sftp://pit:hush@a..b/copy", "written like"),
        ("sftp://pit:hush@nas", "must name a folder"),
        ("sftp://pit:hush@nas/a/../..", "without `..`"),
        ("sftp://pit:hush@nas:0/copy", "port from 1 to 65535"),
        ("sftp://pit:hush@nas:65536/copy", "port from 1 to 65535"),
        ("sftp://pit@nas:hush/copy", "port from 1 to 65535"),
        ("sftp://pit:hush@nas/a@other/copy", "more than one @"),
        ("sftp://pit:hush@nas/copy?key=a", "not both"),
        ("sftp://pit@nas/copy?password=hush", "takes only these"),
        ("s3://hush@bucket/copy", "written like"),
        ("s3://id:hush/copy", "written like"),
        ("s3://id:hush@bucket?region=a.b/", "region such as"),
        ("s3://id:hush@bucket?endpoint=", "takes only these"),
        ("s3://id:hush@bucket?endpoint=http://store.example", "https://"),
        ("s3://id:hush@bucket?endpoint=http://127.0.0.1.example", "https://"),
        ("s3://id:hush@bucket?endpoint=https://store.example/bucket", "nothing after the port"),
        ("s3://bucket?endpoint=https://id:hush%40store.example", "nothing after the port"),
    ],
)
def test_a_mistake_is_named_without_repeating_the_secret(text, said):
    with pytest.raises(ValueError, match=said) as refused:
        replica_address(text, HERE)
    assert "hush" not in str(refused.value)


def test_a_folder_must_be_apart_from_the_data_folder(tmp_path):
    (tmp_path / "data").symlink_to(tmp_path / "disk/data")
    for text in ("data", "data/copy", "a/../data/copy", "disk/data/copy", "disk", ".", "/"):
        with pytest.raises(ValueError, match="the data folder"):
            require_apart(replica_address(text, tmp_path), tmp_path / "data")
    require_apart(replica_address("data-copy", tmp_path), tmp_path / "data")


def test_s3_takes_its_keys_from_the_address_or_else_the_environment(monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "outer")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hush")
    bare = replica_address("s3://bucket", HERE)
    assert replica_address("s3://id:own@bucket", HERE).access_keys() == ("id", "own")
    assert bare.access_keys() == ("outer", "hush")
    assert address_with_secrets(bare) == "s3://bucket"
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert bare.access_keys() is None


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("replica: data/copy", "must be outside the data folder"),
        ("replica: sftp://pit:hush@127.0.0.1:x/copy", "line 1: replica: must have a port"),
        ("replica: [sftp://pit:hush@127.0.0.1/copy]", "must be a folder"),
        ("replica: sftp://pit:hush@127.0.0.1/a\nreplica: sftp://pit:hush@127.0.0.1/b", "line 2"),
        ("replica:sftp://pit:hush@127.0.0.1/copy", "line"),
        ("replica: sftp://pit:hush@127.0.0.1/copy", "passphrase"),
    ],
)
def test_checking_the_configuration_shows_no_secret(tmp_path, settings, said):
    (tmp_path / "config.yaml").write_text(f"{settings}\ntables: []\n")
    output = CliRunner().invoke(main, ["config", "check", "--config", str(tmp_path / "config.yaml")]).output
    assert said in " ".join(output.split())
    assert "hush" not in output
