"""A travel desk."""
