"""Grading's third job: from verdicts and markers' marks to grades and feedback."""
