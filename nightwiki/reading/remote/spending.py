"""What the model costs, and the night's budget."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from nightwiki.config.model import ModelSettings
from nightwiki.errors import UsageError
from nightwiki.ledger.nights import Usage

_MILLION = 1_000_000
_SAMPLE = 10_000


def priced(usage: Usage, settings: ModelSettings) -> Usage:
    sent, received = prices(settings) or (0, 0)
    return replace(usage, cost=(usage.input_tokens * sent + usage.output_tokens * received) / _MILLION)


@cache
def prices(settings: ModelSettings) -> tuple[float, float] | None:
    """US dollars for a million tokens in and out: as configured, else the provider's list price, else unknown."""
    if settings.input_price is not None and settings.output_price is not None:
        return settings.input_price, settings.output_price
    import genai_prices

    provider, _, model = settings.name.partition(":")
    try:
        sample = genai_prices.Usage(input_tokens=_SAMPLE, output_tokens=_SAMPLE)
        price = genai_prices.calc_price(sample, model, provider_id=provider.partition("-")[0])
    except LookupError:
        return None
    return float(price.input_price) * _MILLION / _SAMPLE, float(price.output_price) * _MILLION / _SAMPLE


@dataclass
class Budget:
    settings: ModelSettings
    spent: Usage
    """Tonight, by earlier runs too."""
    record: Callable[[Usage], None]

    def __post_init__(self) -> None:
        self._held: list[Usage] = []
        if self.settings.budget_usd and not prices(self.settings):
            raise UsageError(
                f"[model] budget_usd needs a price, and none is known for {self.settings.name}. "
                "Set input_price and output_price, or use budget_tokens."
            )

    def hold(self, expected: Usage, share: float) -> bool:
        """Set aside what a request should cost, if that keeps the night within this share of its budget."""
        total = sum(self._held, self.spent) + priced(expected, self.settings)
        limits = ((total.tokens, self.settings.budget_tokens), (total.cost, self.settings.budget_usd))
        if any(limit and amount > share * limit for amount, limit in limits):
            return False
        self._held.append(priced(expected, self.settings))
        return True

    def settle(self, expected: Usage, used: Usage) -> None:
        self._held.remove(priced(expected, self.settings))
        if used.requests:
            self.spent += priced(used, self.settings)
            self.record(priced(used, self.settings))
