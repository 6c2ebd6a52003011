"""`hdteach merging`: an update from git keeps the edits that were made to the notebooks."""
