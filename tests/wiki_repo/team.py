"""A small team's material, and ways to look at its wiki."""

import os
import subprocess
from datetime import date

from tests.scripted import page, record, run_night
from wiki_repo.publishing import publish_wiki

NIGHT = date(2026, 3, 20)
KILN = "knowledge/projects/kiln.md"
GLAZE = "knowledge/projects/glaze.md"
OMAR = "knowledge/people/omar-haddad.md"
RECORDS = [
    page("spec", "Kiln / launch is 3 April 2026\n\nKiln / heat is 900", title="Kiln spec"),
    record("m1", "Kiln / launch is now 17 April 2026", 30),
    record("m2", "Kiln / heat is 950", 60, author="Omar Haddad"),
    record("m3", "Kiln / owner is Omar Haddad", 90),
    record("m4", "Kiln / the permit is blocked", 120, author="Omar Haddad"),
    record("m5", "Kiln / fuel is gas", 150),
    record("m6", "Glaze / colour is blue", 180, container="#glaze"),
]


def publish(home, *records):
    run_night(home, records)
    return publish_wiki(home, NIGHT)


def git(folder, *arguments):
    """As a person would run it."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    person = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com"]
    done = subprocess.run(["git", *person, *arguments], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def read(home, path):
    return (home.wiki / path).read_text(encoding="utf-8")


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def append(file, text):
    with file.open("a", encoding="utf-8") as opened:
        opened.write(text)


def files(home):
    return {path.relative_to(home.wiki).as_posix(): path.read_bytes() for path in home.wiki.rglob("*.md")}


def section(text, heading):
    return text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
