"""The package behind a course on analogical reasoning with high-dimensional vectors."""

from hdteach import data, models, relations, vsa

__all__ = ["data", "models", "relations", "vsa"]
__version__ = "0.3.0"
