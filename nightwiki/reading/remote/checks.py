"""Doctor's check of the reader."""

from datetime import UTC, datetime

from nightwiki.errors import NightwikiError
from nightwiki.home import Home
from nightwiki.ledger.nights import Usage
from nightwiki.model.passage import Part, Passage
from nightwiki.reading.embedding import embedder
from nightwiki.reading.reader import Unanswered


def check_model(home: Home) -> tuple[bool, str]:
    """Load the embedding model and, where `[model]` is set, make one small real request."""
    settings = home.settings.model
    try:
        embedder(home.embeddings).embed(["a check"])
        if settings is None:
            return True, "the local reader's embedding model loads"
        from nightwiki.reading.remote.asking import Asker
        from nightwiki.reading.remote.extracting import extract_task
        from nightwiki.reading.remote.spending import Budget

        passage = Passage(
            "conversation", "slack", "#check", (Part("check", "message", None, datetime.now(UTC), "Hello"),)
        )
        asker = Asker(settings, home.secrets, Budget(settings, Usage(), lambda _: None))
        (reply,) = asker.ask(extract_task([]), [passage])
    except NightwikiError as error:
        return False, str(error)
    return (False, reply.reason) if isinstance(reply, Unanswered) else (True, f"{settings.name} answers")
