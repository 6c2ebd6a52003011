"""After grading: who wrote the same as a classmate or the solution. It changes no mark."""
