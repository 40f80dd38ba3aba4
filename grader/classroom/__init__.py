"""The class server: a relay to the instructor's model with a budget for each student, and a live board."""
