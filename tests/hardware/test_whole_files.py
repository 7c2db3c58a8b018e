"""A file appears whole, with the right mode, or not at all."""

import pytest

from hardware.whole_files import draft_in, write_whole


def test_a_file_is_private_unless_a_mode_is_given(tmp_path):
    write_whole(tmp_path / "key", b"secret")
    write_whole(tmp_path / "certificate", b"public", mode=0o644)
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes == {"key": 0o600, "certificate": 0o644}


def test_a_file_is_replaced_only_if_that_is_allowed(tmp_path):
    path = tmp_path / "key"
    write_whole(path, b"first", overwrite=False)
    with pytest.raises(FileExistsError):
        write_whole(path, b"second", overwrite=False)
    assert path.read_bytes() == b"first"
    write_whole(path, b"third")
    assert path.read_bytes() == b"third"
    assert list(tmp_path.iterdir()) == [path]


def test_a_failure_leaves_nothing_behind(tmp_path):
    with pytest.raises(KeyboardInterrupt), draft_in(tmp_path) as draft:
        draft.write_bytes(b"half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []
