import sys
from pathlib import Path

from interfaces.cli.suggesting import suggested


def test_the_program_goes_by_its_path_unless_its_name_finds_it(tmp_path, monkeypatch):
    program = tmp_path / "bin/nightwiki"
    program.parent.mkdir()
    program.touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["bin/nightwiki"])
    monkeypatch.setenv("PATH", str(tmp_path))
    assert suggested("run", Path("our home")) == "bin/nightwiki run --home 'our home'"
    monkeypatch.setenv("PATH", str(program.parent))
    assert suggested("run", None) == "nightwiki run"
    assert suggested("mcp", Path("home"), anywhere=True) == f"{program} mcp --home {tmp_path}/home"
