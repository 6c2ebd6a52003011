"""`hdteach publish`: the course as a site, slides and handouts, from the saved outputs."""
