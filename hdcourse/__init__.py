"""The `hdteach` command: what runs a course. It knows no science, and no notebook imports it."""
