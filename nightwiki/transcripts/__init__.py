"""Agents' transcripts, as turns in which a user's text is only what that person wrote."""

from nightwiki.transcripts.marked_text import opens_as_transcript, turns_in_text
from nightwiki.transcripts.messages import BadMessageError, is_message, turns_of

__all__ = ["BadMessageError", "is_message", "opens_as_transcript", "turns_in_text", "turns_of"]
