"""What the assets are given: the home, and its lease."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from nightwiki.home import Home


class HomeResource(dg.ConfigurableResource[Home]):
    """One installation's folder. It is opened for each run, so that new settings and tokens apply."""

    path: str

    def create_resource(self, context: dg.InitResourceContext) -> Home:
        return Home.open(self.path)


@dg.resource(required_resource_keys={"home"}, description="Keeps other runs out, from reading to committing.")
@contextmanager
def lease(context: dg.InitResourceContext) -> Iterator[None]:
    with context.resources.home.ledger.lease():
        yield
