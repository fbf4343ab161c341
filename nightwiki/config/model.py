"""The `[model]` and `[embeddings]` tables."""

from typing import Self

from pydantic import Field, model_validator

from nightwiki.config.section import Section


class ModelSettings(Section):
    name: str = Field(min_length=1, description="`provider:model`, as pydantic-ai spells it.")
    base_url: str | None = None
    timeout: float = Field(300, gt=0)
    concurrency: int = Field(4, ge=1, le=256)
    max_tokens: int = Field(16_000, ge=256, description="The longest reply.")
    budget_tokens: int | None = Field(None, gt=0, description="Per night.")
    budget_usd: float | None = Field(None, gt=0, description="Per night.")
    input_price: float | None = Field(None, ge=0, description="US dollars per million tokens.")
    output_price: float | None = Field(None, ge=0, description="US dollars per million tokens.")

    @model_validator(mode="after")
    def _prices_come_together(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("give both input_price and output_price, or neither")
        return self


class EmbeddingSettings(Section):
    folder: str | None = Field(None, description="Holds the model, for machines that cannot download it.")
