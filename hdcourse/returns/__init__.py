"""From each file's points to each student's mark, and from there back to the platform."""
