"""A world with nothing of its own: a case gives the offline model its rules."""
