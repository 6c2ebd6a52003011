"""Copy this into an nbgrader course, so that students see no explanations and no hidden tests."""

from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbgrader.converters import GenerateAssignment
from traitlets.config import get_config

from hdcourse.authoring.blanking import drop_unused_attachments


class DropUnusedAttachments(Preprocessor):
    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        drop_unused_attachments(cell)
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
