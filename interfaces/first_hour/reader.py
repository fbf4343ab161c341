"""The questions about the reader. They send nothing to a model."""

from typing import Any

from interfaces.cli.terminal import say
from interfaces.first_hour.asking import Secrets, ask, step, warn
from nightwiki.errors import UsageError

OWN_SERVER = "openai-chat"
READERS = {
    "1": (None, "The local reader: free, and no text leaves this machine. It finds less"),
    "2": ("anthropic", "Anthropic"),
    "3": ("openai", "OpenAI"),
    "4": ("google", "Google"),
    "5": (OWN_SERVER, "A server with OpenAI's API, such as Ollama or vLLM"),
}
SUGGESTED = {"anthropic": "claude-sonnet-4-5", "openai": "gpt-5", "google": "gemini-2.5-pro"}


def ask_model(secrets: Secrets) -> dict[str, Any]:
    """The `[model]` table. It is empty for the local reader."""
    step("The reader")
    for number, (_, description) in READERS.items():
        say(f"  {number}  {description}")
    provider = ask("Which one", _provider, "1")
    if provider is None:
        return {}
    server = {"base_url": ask("The server's address", address)} if provider == OWN_SERVER else {}
    model = ask("Model", _name, SUGGESTED.get(provider, "")).removeprefix(f"{provider}:")
    from nightwiki.reading.remote.providers import key_names

    if not secrets.obtain(key_names(provider)[0], bool) and not server:
        warn("Without a key, the local reader is used.")
        return {}
    return {"name": f"{provider}:{model}", **server}


def address(answer: str) -> str:
    if not answer.startswith(("http://", "https://")) or not answer.isprintable() or " " in answer:
        raise UsageError("An address begins with https:// or http://, and has no space.")
    return answer


def _provider(answer: str) -> str | None:
    if answer not in READERS:
        raise UsageError(f"Give a number from 1 to {len(READERS)}.")
    return READERS[answer][0]


def _name(answer: str) -> str:
    if not answer or not answer.isprintable() or " " in answer:
        raise UsageError("Give the model's name as its provider spells it.")
    return answer
