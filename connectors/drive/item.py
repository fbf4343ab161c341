"""A file or folder as Drive describes it."""

from pathlib import PurePosixPath

from pydantic import AwareDatetime, BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from connectors.drive.formats import BY_SUFFIX, Format

_NATIVE = "application/vnd.google-apps."
FOLDER, SHORTCUT = f"{_NATIVE}folder", f"{_NATIVE}shortcut"
DOC, SHEET, SLIDES = f"{_NATIVE}document", f"{_NATIVE}spreadsheet", f"{_NATIVE}presentation"
_OFFICE = "application/vnd.openxmlformats-officedocument."
XLSX, PPTX = f"{_OFFICE}spreadsheetml.sheet", f"{_OFFICE}presentationml.presentation"
_BY_TYPE: dict[str, Format] = {
    XLSX: "office", PPTX: "office", f"{_OFFICE}wordprocessingml.document": "office", "application/pdf": "pdf",
    "text/markdown": "markdown", "text/csv": "csv", "text/html": "html", "text/vtt": "transcript",
}  # fmt: skip

FIELDS = (
    "id,name,mimeType,parents,driveId,resourceKey,trashed,shared,inheritedPermissionsDisabled,createdTime,modifiedTime,"
    "version,md5Checksum,size,webViewLink,lastModifyingUser(displayName,emailAddress),"
    "capabilities(canDownload,canComment),shortcutDetails"
)


class Payload(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class Person(Payload):
    display_name: str | None = None
    email_address: str | None = None


class Capabilities(Payload):
    can_download: bool = True
    can_comment: bool = True


class Target(Payload):
    target_id: str
    target_mime_type: str = ""
    target_resource_key: str | None = None


class Item(Payload):
    id: str
    name: str = ""
    mime_type: str = ""
    parents: tuple[str, ...] = ()
    drive_id: str | None = None
    resource_key: str | None = None
    trashed: bool = False
    shared: bool = True
    inherited_permissions_disabled: bool = False
    created_time: AwareDatetime | None = None
    modified_time: AwareDatetime | None = None
    version: str = ""
    md5_checksum: str = ""
    size: int = 0
    web_view_link: str | None = None
    last_modifying_user: Person = Person()
    capabilities: Capabilities = Capabilities()
    shortcut_details: Target | None = None

    @property
    def is_folder(self) -> bool:
        return self.mime_type == FOLDER

    @property
    def upload_format(self) -> Format | None:
        if self.mime_type.startswith(_NATIVE):
            return None
        suffix = PurePosixPath(self.name).suffix.lower()
        plain: Format | None = "text" if self.mime_type == "text/plain" and not suffix else None
        return BY_SUFFIX.get(suffix) or _BY_TYPE.get(self.mime_type) or plain

    @property
    def is_document(self) -> bool:
        return self.mime_type in (DOC, SHEET, SLIDES) or self.upload_format is not None

    @property
    def is_restricted(self) -> bool:
        """Its owner has limited access to it, or has barred readers from copying it."""
        return self.inherited_permissions_disabled or (self.is_document and not self.capabilities.can_download)

    @property
    def url(self) -> str:
        # The link's own query names the account that asked.
        page = (self.web_view_link or f"https://drive.google.com/file/d/{self.id}/view").partition("?")[0]
        return f"{page}?resourcekey={self.resource_key}" if self.resource_key else page

    def link(self, parameter: str) -> str:
        return f"{self.url}{'&' if '?' in self.url else '?'}{parameter}"
