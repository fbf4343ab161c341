"""`nightwiki serve`."""

import re
import signal
import subprocess
import sys
from pathlib import Path

from interfaces.web.serving import listen
from tests.interfaces.calling import call
from tests.web.visiting import Client


def test_it_serves_on_loopback_until_it_is_interrupted(kiln):
    words = [sys.executable, "-m", "interfaces.cli", "serve", "--home", kiln.path, "--port", "0", "--user", "Ada"]
    with subprocess.Popen(words, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True) as process:
        try:
            with Client(re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]) as client:
                assert client.open("/").texts("footer") == ["You are Ada."]
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0


def test_a_wrong_call_is_explained(home):
    with listen("127.0.0.1", 0) as taken:
        refused = call(home.path, "serve", "--port", taken.getsockname()[1])
    assert (refused.status, "Address already in use" in refused.err) == (2, True)
    refused = call(home.path, "serve", "--host", "0.0.0.0", "--user", "Ada")
    assert (refused.status, "everyone signs in" in refused.err) == (2, True)
