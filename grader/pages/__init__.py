"""Self-contained HTML pages: a student's feedback, and the class report."""
