"""`hdteach start` and `hdteach release`: solution notebooks, and the sheets made from them."""
