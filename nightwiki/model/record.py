"""A record: one version of one thing in a source."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

Kind = Literal["message", "page", "ticket", "session"]
SHARED = "shared"


def _in_utc(moment: datetime) -> datetime:
    # The margin keeps time zone and date arithmetic clear of datetime's own limits.
    if not 1900 <= moment.year <= 2999:
        raise ValueError(f"the year {moment.year} is out of range")
    return moment.astimezone(UTC)


Moment = Annotated[AwareDatetime, AfterValidator(_in_utc)]


def record_key(source: str, site: str, native_id: str) -> str:
    """The ledger's name for a record. The first two parts are escaped so that no two records share one."""
    return "|".join((*(part.replace("%", "%25").replace("|", "%7C") for part in (source, site)), native_id))


class Record(BaseModel):
    """What a connector yields, and what one line of a record file holds."""

    model_config = ConfigDict(frozen=True)

    source: str = Field(min_length=1, max_length=100)
    id: str = Field(min_length=1, max_length=1000, description="The immutable native id.")
    kind: Kind
    at: Moment = Field(description="When this version was written.")
    site: str = Field("", max_length=250, description="Set only where ids are unique to one server.")
    created: Moment | None = None
    author: str | None = Field(None, description="Who wrote this version; for a page, its last editor.")
    author_email: str | None = None
    bot: bool = False
    container: str | None = Field(None, description="The channel, repository, project or folder, by name.")
    parent: str | None = Field(None, description="The id of the thread's first message, or of what a comment is on.")
    url: str | None = None
    title: str | None = None
    text: str = Field("", description="Markdown.")
    fields: dict[str, str] = Field(default_factory=dict)
    living: bool | None = Field(None, description="False for minutes and closed tickets; inferred when absent.")
    aliases: tuple[str, ...] = Field((), description="Keys and other URLs. The first is what people call it.")
    anchors: dict[str, str] = Field(default_factory=dict, description="A heading's text to its section's URL.")
    reactions: dict[str, tuple[str, ...]] = Field(default_factory=dict, description="An emoji's name to people.")
    deleted: bool = False

    @property
    def key(self) -> str:
        return record_key(self.source, self.site, self.id)

    @property
    def parent_key(self) -> str | None:
        return record_key(self.source, self.site, self.parent) if self.parent and self.parent != self.id else None

    @property
    def body(self) -> str:
        """All that a quote may be taken from."""
        return "\n".join([self.title or "", *(f"{name}: {value}" for name, value in self.fields.items()), self.text])
