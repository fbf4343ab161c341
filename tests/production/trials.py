"""A team's second night, run again and again from the same start, and compared with an undisturbed one."""

import json
import os
import shutil
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from pathlib import Path

from nightwiki.home import Home
from nightwiki.ledger.facts import changes_after
from nightwiki.ledger.work import backlog
from tests.connectors.slack.delivery.world import text_of
from tests.connectors.slack.world import TOKEN
from tests.production.night import Point, run_apart
from tests.scripted import conflicts_of, facts_of
from tests.wiki_repo.team import files, git
from wiki_repo.verification import verify_wiki

SCENARIO = Path(__file__).resolve().parents[2] / "benchmarks" / "scenarios" / "grocer" / "records.jsonl"


class Trials:
    """The night imports half a scenario, pulls Slack, updates, pushes to a bare remote and posts its digest."""

    def __init__(self, folder, world, server=None, most=None):
        self.world, self.server, self.url = world, server, server and server.create()
        self.live, self.start = folder / "live", folder / "start"
        self.home, self.remote, self.records = (self.live / name for name in ("home", "remote.git", "records.jsonl"))
        self.home.mkdir(parents=True)
        git(self.live, "init", "--quiet", "--bare", "--initial-branch=main", self.remote)
        (self.home / "nightwiki.toml").write_text(
            f'[slack]\nbase_url = "{world.url}/api/"\nchannels = ["#plans"]\n'
            '[digest]\nchannel = "#digest"\n[wiki]\nremote = "../remote.git"\n'
        )
        self._write_secrets(self.url)
        lines = sorted(SCENARIO.read_text().splitlines(), key=lambda line: json.loads(line)["at"])[:most]
        self._arrive(lines[: len(lines) // 2], "The kiln opens on 3 April 2031.")
        self._undisturbed()
        self._arrive(lines[len(lines) // 2 :], "The kiln opening has moved to 17 April 2031.")
        self.slack, posts = deepcopy((world.messages, world.now)), len(world.posts())
        shutil.copytree(self.live, self.start)
        self.rewind()
        self.counts = self._undisturbed().counts
        self.expected = self.outcome()
        assert self.expected["facts"] and len(world.posts()) > posts and not self.expected["faults"]

    def point(self, kind, rng):
        # Not the very last, since counts differ a little from run to run.
        return Point(kind, rng.randint(1, max(1, self.counts[kind] * 99 // 100)))

    def rewind(self):
        shutil.rmtree(self.live)
        shutil.copytree(self.start, self.live)
        self.world.messages, self.world.now = deepcopy(self.slack)
        self._write_secrets(self.server and self.server.create(like=self.url))

    def run(self, point=None, fault=None):
        return run_apart(self.home, self.records, self.day, point, fault)

    def differences(self):
        """After one more run, what is not as an undisturbed night leaves it."""
        failures, found = self.run().failures, self.outcome()
        return failures + [name for name, value in self.expected.items() if found[name] != value]

    def outcome(self):
        home = Home.open(self.home)
        with home.ledger.read() as connection:
            waiting, changes = (
                backlog(connection),
                [repr(c).replace(f"sequence={c.sequence}", "") for c in changes_after(connection, 0)],
            )
        found = {
            "facts": facts_of(home) + facts_of(home, work=True),
            "conflicts": conflicts_of(home),
            "changes": sorted(changes),
            "waiting work": waiting,
            "pages and archived digests": files(home),
            "uncommitted files": git(home.wiki, "status", "--porcelain"),
            "the remote": git(self.remote, "rev-parse", "HEAD^{tree}"),
            "posts": [text_of(post) for post in self.world.posts()],
            "faults": verify_wiki(home),
        }
        home.ledger.engine.dispose()
        return found

    def _undisturbed(self):
        ended = self.run()
        assert not ended.failures, ended.failures
        return ended

    def _arrive(self, lines, message):
        self.records.write_text("\n".join(lines))
        self.day = datetime.fromisoformat(json.loads(lines[-1])["at"]).date() + timedelta(days=1)
        self.world.now = datetime.now(UTC) - timedelta(minutes=7)  # saying something takes that long
        self.world.say(message)

    def _write_secrets(self, url):
        (self.home / ".env").write_text(f"SLACK_BOT_TOKEN={TOKEN}\nNIGHTWIKI_DATABASE_URL={url or ''}\n")


def leave_git_locks(trials):
    for name in ("index.lock", "HEAD.lock", "refs/heads/main.lock"):
        (lock := trials.home / "wiki" / ".git" / name).touch()
        os.utime(lock, (0, 0))


def dirty_the_work_tree(trials):
    wiki = trials.home / "wiki"
    # Nothing is written into a page, since that would be a correction, and rightly change the night.
    min(wiki.glob("knowledge/*/*.md")).unlink()
    git(wiki, "rm", "--quiet", "conflicts.md")
    git(wiki, "checkout", "HEAD~1", "--", "index.md")


def delete_the_wiki(trials):
    shutil.rmtree(trials.home / "wiki")


def run_without_the_remote(trials):
    away = trials.remote.rename(trials.live / "away.git")
    assert any("not pushed" in failure for failure in trials.run().failures)
    away.rename(trials.remote)


MISHAPS = (leave_git_locks, dirty_the_work_tree, delete_the_wiki, run_without_the_remote)
