"""Grading's second job: from answers to verdicts, in a kernel of their own."""
