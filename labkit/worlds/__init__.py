"""The built-in worlds. Each uses only what a course's own world can."""
