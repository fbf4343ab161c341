"""What `nightwiki doctor` says about GitHub."""

from collections.abc import Callable, Iterator
from functools import partial

from connectors.github.access import Admitted, BarredError, admit, visibility
from connectors.github.client import Client, RefusedError, TokenError
from connectors.github.discussions import list_discussions
from connectors.github.markdown_files import list_files, matches
from connectors.github.repository import Repository
from connectors.github.state import State
from connectors.github.visit import ITEM_ERRORS, why
from connectors.source import Finding, SourceError
from nightwiki.config.github import GitHubSettings

_NOT_SEEN = (
    "Check the name, and give the token access to the repository (a classic token needs the `repo` scope). "
    "For Enterprise Server, `base_url` is https://HOST/api/v3."
)


def findings(
    client: Client, site: str, settings: GitHubSettings, remote: str | None, state: State
) -> Iterator[Finding]:
    if not settings.repos:
        yield Finding(False, "no repository is configured", 'Add `repos = ["owner/name"]` under [github].')
    found: set[str] = set()
    all_seen = True
    try:
        for name in settings.repos:
            try:
                admitted = (
                    None if Repository(site, name, "").is_at(remote) else admit(client, name, site, settings, state)
                )
            except BarredError as error:
                yield Finding(False, f"{name}: {error.reason}", error.remedy)
            except ITEM_ERRORS as error:
                yield Finding(False, f"{name}: {why(error)}", _remedy(error, _NOT_SEEN))
            else:
                if admitted and not admitted.repository.is_at(remote):
                    yield from _repository(client, admitted, settings, found)
                    continue
                yield Finding(False, f"{name} holds the wiki itself, and is never read", "Take it out of `repos`.")
            all_seen = False
    except TokenError as error:
        yield Finding(False, str(error), "Make a new token, and put it in the home's .env as GITHUB_TOKEN.")
    except SourceError as error:
        yield Finding(False, str(error), "Check `base_url` and the network, or try again later.")
    else:
        for entry in settings.paths if all_seen else ():
            if entry not in found:
                yield Finding(False, f"no Markdown file is at {entry!r}", "Correct it in `paths`; letter case counts.")


def _repository(client: Client, admitted: Admitted, settings: GitHubSettings, found: set[str]) -> Iterator[Finding]:
    def first(path: str) -> Callable[[], object]:
        return partial(client.get, f"{admitted.path}/{path}", per_page=1)

    def files() -> None:
        paths = list_files(client, admitted, settings.paths_in(name)).files
        for entry in settings.paths:
            patterns = GitHubSettings(paths=(entry,)).paths_in(name)
            if any(matches(path, patterns) for path in paths):
                found.add(entry)

    name, present = admitted.name, admitted.repository.name
    probes = [("issues", "Issues", first("issues")), ("pull requests", "Pull requests", first("pulls"))]
    probes += [("milestones", "Issues", first("milestones")), ("releases", "Contents", first("releases"))]
    if admitted.details.get("has_discussions"):
        probes.append(("discussions", "Discussions", lambda: next(list_discussions(client, present), None)))
    if settings.paths_in(name):
        probes.append(("files", "Contents", files))
    readable = []
    for part, permission, probe in probes:
        if part in settings.skip:
            continue
        try:
            probe()
            readable.append(part)
        except ITEM_ERRORS as error:
            if part == "files":
                found.update(settings.paths)
            remedy = f"Give the token read access to {permission}"
            remedy += f', or add "{part}" to `skip`.' if part in ("milestones", "releases", "discussions") else "."
            yield Finding(False, f"{name}, {part}: {why(error)}", _remedy(error, remedy))
    if readable:
        renamed = f", now called {present}" if present.lower() != name.lower() else ""
        yield Finding(True, f"{name} ({visibility(admitted.details)}{renamed}): can read {', '.join(readable)}")


def _remedy(error: Exception, usual: str) -> str:
    if isinstance(error, RefusedError) and error.status >= 500:
        return "Try again later."
    return "Choose Configure SSO beside the token in GitHub's settings." if "single sign-on" in str(error) else usual
