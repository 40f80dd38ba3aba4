"""The research desk of Lab 6: search, and the threads and runs on which a student's graph is served."""
