"""`hdteach status`: the grader's own run of a student's sheet, with the visible checks alone."""
