"""Copy this into an nbgrader course, so that blank sheets run and feedback shows no hidden test."""

from typing import Any
from urllib.parse import unquote

from nbconvert.preprocessors import Preprocessor
from nbgrader.converters import GenerateAssignment
from traitlets.config import get_config


class DropUnusedAttachments(Preprocessor):
    """A picture that was pasted into an answer stays in the cell when the answer has gone."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        for name in list(cell.get("attachments", {})):
            if f"attachment:{name}" not in unquote(cell.source):
                del cell.attachments[name]
        return cell, resources


c = get_config()  # nbgrader reads its settings from this name
c.TagRemovePreprocessor.enabled = c.DropUnusedAttachments.enabled = True
c.TagRemovePreprocessor.remove_cell_tags = {"solution-only"}
c.GenerateAssignment.preprocessors = [
    "nbconvert.preprocessors.TagRemovePreprocessor",
    *GenerateAssignment.preprocessors.default(),
    DropUnusedAttachments,
]
# The usual stub raises, which at the top of a cell would stop "Run All Cells".
c.ClearSolutions.code_stub = {"python": "...  # YOUR CODE HERE"}
# The notebook is run again without the hidden tests, since their tracebacks would show them.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.Execute",
]
