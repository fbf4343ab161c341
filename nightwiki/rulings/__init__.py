"""People's rulings, for the command line, Slack, the wiki and programs.

Each call stores one correction and settles its topic at once, without a reader. The pages that show it are left
waiting: publish the wiki to bring them up to date. What cannot be done raises `UsageError`, in words fit to show.
"""

from nightwiki.rulings.enacting import By, Ruling
from nightwiki.rulings.names import merge_people, merge_subjects, split_person, split_subject
from nightwiki.rulings.silencing import mute, silenced, snooze
from nightwiki.rulings.topics import answer, dismiss, merge_topics, pick, retract, reword, split_topic
from nightwiki.rulings.undoing import count_rulings, undo

__all__ = [
    "By",
    "Ruling",
    "answer",
    "count_rulings",
    "dismiss",
    "merge_people",
    "merge_subjects",
    "merge_topics",
    "mute",
    "pick",
    "retract",
    "reword",
    "silenced",
    "snooze",
    "split_person",
    "split_subject",
    "split_topic",
    "undo",
]
