"""A course folder: an ordinary nbgrader course, with the case templates and the secret seed beside it."""
