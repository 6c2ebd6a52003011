"""Grading's first job: from a platform's download to who answered what."""
