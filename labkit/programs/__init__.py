"""Run a saved notebook in a child process, to serve, test, submit or grade it."""
