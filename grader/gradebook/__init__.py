"""What a course keeps of its grades: nbgrader's gradebook, and each student's record."""
