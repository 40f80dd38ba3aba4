"""The practice model's language rules: deterministic, for Korean and English."""

from labkit.standin.text import language_of
from labkit.worlds.helpdesk.language.actions import Action, read_actions
from labkit.worlds.helpdesk.language.tasks import Task, read_tasks

__all__ = ["Action", "Task", "language_of", "read_actions", "read_tasks"]
