"""`nightwiki up`, with Dagster's real UI and daemon."""

import signal
import socket
import subprocess
import sys

import httpx

QUERY = "{ assetNodes { assetKey { path } } }"


def test_up_serves_the_assets_once_for_a_home_and_stops_on_sigterm(home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "interfaces.cli", "up", "--home", home.path, "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            assert process.stdout.readline() == f"Dagster is at http://127.0.0.1:{port}\n"
            reply = httpx.post(f"http://127.0.0.1:{port}/graphql", json={"query": QUERY}, timeout=120).json()
            second = subprocess.run(command, capture_output=True, text=True, timeout=120)
        finally:
            process.send_signal(signal.SIGTERM)
            out, _ = process.communicate(timeout=120)
    assert {"slack", "facts", "wiki", "memory", "digest"} <= {
        n["assetKey"]["path"][0] for n in reply["data"]["assetNodes"]
    }
    assert (second.returncode, "already running" in second.stderr) == (1, True)
    assert (process.returncode, out.splitlines()[-1]) == (0, "Stopped.")
    with socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.1", port)) != 0
