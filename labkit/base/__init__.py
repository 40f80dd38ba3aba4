"""Messages, errors, files, validation, settings and time. It knows nothing of the course."""
