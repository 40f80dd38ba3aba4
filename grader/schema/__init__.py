"""Plain data: exams, marks and a class's summary."""
