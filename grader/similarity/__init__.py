"""Which hand-ins are unusually alike. It reads what grading stored, and changes no score."""
