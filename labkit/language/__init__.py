"""The practice model's language rules: deterministic, for Korean and English."""

from labkit.language.actions import Action, read_actions
from labkit.language.tasks import Task, read_tasks
from labkit.language.text import language_of

__all__ = ["Action", "Task", "language_of", "read_actions", "read_tasks"]
