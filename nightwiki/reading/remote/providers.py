"""From `[model]` to a pydantic-ai model."""

from collections.abc import Mapping
from typing import Any

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import infer_provider_class

from nightwiki.config.model import ModelSettings
from nightwiki.errors import UsageError

OLLAMA = "http://localhost:11434/v1"
_EXAMPLES = "anthropic:MODEL, openai:MODEL, google:MODEL, ollama:MODEL, or openai-chat:MODEL with a base_url"


def open_model(settings: ModelSettings, secrets: Mapping[str, str]) -> Model:
    kind, _, model = settings.name.partition(":")
    if not model:
        raise UsageError(f"[model] name {settings.name!r} lacks its provider. Write {_EXAMPLES}.")
    if kind == "openai" and settings.base_url:
        kind = "openai-chat"  # the API that compatible servers all have
    try:
        make: Any = infer_provider_class(kind)
    except ValueError:
        raise UsageError(f"[model] name: {kind!r} is not a provider. Write {_EXAMPLES}.") from None
    except ImportError as error:
        raise UsageError(f"[model] name: {error}") from None
    names = key_names(kind)
    key = next((secrets[name] for name in names if name in secrets), None)
    base_url = settings.base_url or (OLLAMA if kind == "ollama" else None)
    if not (key or base_url):
        raise UsageError(f"The model {settings.name} needs {names[0]}, in the environment or the home's .env.")
    try:
        provider = make(api_key=key or "none", **({"base_url": base_url} if base_url else {}))
        if hasattr(provider.client, "max_retries"):
            provider.client.max_retries = 0  # `asking` retries, for every provider alike
        return infer_model(f"{kind}:{model}", lambda _: provider)
    except (TypeError, UserError, ImportError) as error:
        raise UsageError(f"[model] {settings.name} cannot be set up: {error}") from None


def key_names(kind: str) -> tuple[str, ...]:
    family = kind.partition("-")[0].upper()
    return ("GEMINI_API_KEY", "GOOGLE_API_KEY") if family == "GOOGLE" else (f"{family}_API_KEY",)
