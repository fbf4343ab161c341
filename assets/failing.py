"""How a step fails: with the message that the command line would show."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from assets.plain_errors import plain_error
from nightwiki.errors import UsageError

WRONG_CONFIGURATION = "wrong configuration"


@contextmanager
def failing_plainly() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if (plain := plain_error(error)) is None:
            raise
        metadata = {WRONG_CONFIGURATION: True} if isinstance(plain, UsageError) else {}
        raise dg.Failure(str(plain), metadata=metadata) from None
