"""The `[web]` table."""

import re
from typing import Self

from pydantic import Field, IPvAnyNetwork, field_validator, model_validator

from nightwiki.config.section import Section


class WebSettings(Section):
    hosts: tuple[str, ...] = Field((), description="The names that people reach `serve` by, besides loopback's.")
    identity_header: str | None = Field(None, description="The header in which a proxy names who has signed in.")
    proxies: tuple[IPvAnyNetwork, ...] = Field((), description="The addresses from which that header is believed.")
    rulers: tuple[str, ...] | None = Field(None, description="Who may rule. None means everyone who may share.")

    @field_validator("hosts")
    @classmethod
    def _are_names(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch(r"[\w.-]+|\[[0-9a-fA-F:]+\]", host, re.ASCII) for host in hosts):
            raise ValueError("takes names such as wiki.example.com, with no scheme, port or wildcard")
        return tuple(host.lower() for host in hosts)

    @field_validator("identity_header")
    @classmethod
    def _is_a_header(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Za-z0-9-]+", name):
            raise ValueError("takes the name of a header, such as X-Forwarded-Email")
        return name

    @model_validator(mode="after")
    def _is_believed_from_somewhere(self) -> Self:
        if bool(self.identity_header) != bool(self.proxies):
            raise ValueError("`identity_header` and `proxies` go together: anyone can send a header")
        if any(network.prefixlen == 0 for network in self.proxies):
            raise ValueError("`proxies` must not cover every address: anyone can send a header")
        return self
