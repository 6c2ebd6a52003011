"""nbconvert, set up for a deck or a handout. Slide metadata says where each slide starts."""

from pathlib import Path

from nbconvert import HTMLExporter, SlidesExporter, TemplateExporter
from nbconvert.filters import Highlight2HTML
from nbformat import NotebookNode

from hdcourse.publishing import assets

_OPTIONS = {
    "extra_template_paths": [str(Path(__file__).with_name("templates"))],
    "mathjax_url": assets.MATHJAX_ONLINE,
    "exclude_input_prompt": True,
    "exclude_output_prompt": True,
    "exclude_anchor_links": True,
    "optimistic_validation": True,  # once, and not after each preprocessor
    # The pages show the instructor's own HTML as it is, so there is no use in cleaning their code.
    "filters": {
        "highlight_code": Highlight2HTML(pygments_lexer="ipython3"),
        "clean_html": lambda html: html,
    },
}


def for_decks(offline: bool) -> SlidesExporter:
    slides = SlidesExporter(template_file="deck.html.j2", **_OPTIONS)
    if offline:
        slides.reveal_url_prefix = f"../assets/{assets.REVEAL}"
        slides.mathjax_url = f"../assets/{assets.MATHJAX}"
    return slides


def for_handouts(scripts: Path | None) -> HTMLExporter:
    paper = HTMLExporter(template_file="handout.html.j2", **_OPTIONS)
    if scripts:
        paper.mathjax_url = f"{scripts.as_uri()}/{assets.MATHJAX}"
    return paper


def convert(notebook: NotebookNode, exporter: HTMLExporter) -> str:
    """HTMLExporter's own method would parse the page again, which takes longer than writing it."""
    return TemplateExporter.from_notebook_node(exporter, notebook)[0]
