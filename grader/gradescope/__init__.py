"""Grading on Gradescope: the autograder zip, and what runs from it."""
