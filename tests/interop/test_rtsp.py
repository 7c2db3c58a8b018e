"""A round from a real RTSP server: MediaMTX on loopback, behind a password that needs escaping, fed H.264 by FFmpeg."""

import base64
import json
import subprocess
import threading
from contextlib import suppress
from hashlib import sha256

from tests.support.overhead import SHOE, LiveTable, play_a_late_wager
from tools.harness.venue import free_port, wait_for

PASSWORD = "p@ss/w#rd"


def test_a_round_is_played_from_a_stream_and_its_password_reaches_no_log(make_venue, start_program, tmp_path):
    port = free_port()
    hashed = base64.b64encode(sha256(PASSWORD.encode()).digest()).decode()
    settings = {
        **dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False),
        **{"rtspAddress": f"127.0.0.1:{port}", "rtspTransports": ["tcp"], "paths": {"T1": {}}},
        "authInternalUsers": [
            {"user": "pit", "pass": f"sha256:{hashed}", "permissions": [{"action": "read"}]},
            {"user": "any", "permissions": [{"action": "publish"}]},
        ],
    }
    (tmp_path / "mediamtx.yml").write_text(json.dumps(settings))
    start_program("mediamtx", "mediamtx.yml")
    wait_for(lambda: "listener opened" in (tmp_path / "programs.log").read_text(), "the RTSP server")

    venue = make_venue(
        f"tables: [{{id: T1, game: three_card_draw, {SHOE}, cameras: [{{source: 'rtsp://pit:{PASSWORD}@127.0.0.1:{port}/T1'}}]}}]"
    )
    table = LiveTable()
    encoder = start_program(
        *("ffmpeg", "-loglevel", "error", "-probesize", "32", "-f", "rawvideo", "-pixel_format", "bgr24"),
        *("-video_size", "{}x{}".format(*table.film.top.size), "-framerate", table.FPS, "-i", "-"),
        *("-c:v", "libx264", "-preset", "ultrafast", "-tune", "zerolatency", "-pix_fmt", "yuv420p", "-g", "5"),
        *("-threads", "1", "-f", "rtsp", "-rtsp_transport", "tcp", f"rtsp://127.0.0.1:{port}/T1"),
        stdin=subprocess.PIPE,
    )

    def film():
        with suppress(BrokenPipeError), encoder.stdin:
            while table.grab():
                encoder.stdin.write(table.retrieve()[1])

    threading.Thread(target=film, daemon=True).start()
    play_a_late_wager(venue.start(), table)
    assert "w#rd" not in (log := venue.log_path.read_text())
    assert "w%23rd" not in log
