"""Who is asking: the holder of a token, whom a trusted proxy names, or on loopback whoever started the server."""

from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Literal

from starlette.requests import Request

from nightwiki.errors import UsageError
from nightwiki.home import Home
from nightwiki.memory.tokens import identify, list_grants
from nightwiki.model.identity import Identity

TOKEN_COOKIE = "nightwiki_token"
_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


@dataclass(frozen=True, slots=True)
class Visitor:
    name: str
    may_rule: bool
    by: Literal["token", "proxy", "loopback"]


@dataclass(frozen=True, slots=True)
class Door:
    home: Home
    host: str
    """The address that the server listens on."""
    user: str | None
    """Who an unsigned visitor is."""
    user_is_given: bool = False
    """Whether `--user` named them."""

    @property
    def needs_sign_in(self) -> bool:
        """A name or a proxy in `[web]` means that others can reach even loopback."""
        web = self.home.settings.web
        return not (self.user and is_loopback(self.host)) or bool(web.hosts or web.identity_header)

    def visitor(self, request: Request) -> Visitor | None:
        if self.is_from_proxy(request) and (name := self._named_by_proxy(request)):
            return Visitor(name, self._is_a_ruler(name), "proxy")
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        token = bearer if scheme.lower() == "bearer" else request.cookies.get(TOKEN_COOKIE)
        if token is not None:
            if (person := self.person_with(token)) is None:
                return None
            return Visitor(person.user, person.may_share and self._is_a_ruler(person.user), "token")
        if self.needs_sign_in or self.user is None or any(name in request.headers for name in _FORWARDED):
            return None
        return Visitor(self.user, self._is_a_ruler(self.user), "loopback")

    def person_with(self, token: str) -> Identity | None:
        """An agent's token opens nothing here, where its profile's limits would not hold."""
        identity = identify(self.home, token)
        return identity if identity and not (identity.agent or identity.profile) else None

    def opens_memory_to(self, visitor: Visitor) -> bool:
        """Where several people have tokens, an unsigned visitor could be any of them."""
        if visitor.by != "loopback" or self.user_is_given:
            return True
        with self.home.ledger.read() as connection:
            return all(grant.identity.user == visitor.name for grant in list_grants(connection))

    def is_from_proxy(self, request: Request) -> bool:
        address = _address(request.client.host) if request.client else None
        return address is not None and any(address in network for network in self.home.settings.web.proxies)

    def _named_by_proxy(self, request: Request) -> str | None:
        # Two mean that the proxy added its own to the visitor's.
        names = request.headers.getlist(self.home.settings.web.identity_header or "")
        with suppress(UsageError, UnicodeError):
            return Identity(names[0].encode("latin-1").decode().strip()).user if len(names) == 1 else None
        return None

    def _is_a_ruler(self, name: str) -> bool:
        rulers = self.home.settings.web.rulers
        return rulers is None or name in rulers


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
