"""The HTML report: a section for each table, with every picture inside the page."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from vosflow.report.record import TableRecord

if TYPE_CHECKING:
    from vosflow.report.figures import Chart


class Picture(NamedTuple):
    caption: str
    jpeg: bytes


class Strip(NamedTuple):
    title: str
    pictures: list[Picture]


class Gallery(NamedTuple):
    worst: list[Strip]
    examples: Strip | None


_TEMPLATES = Environment(
    loader=PackageLoader("vosflow.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["base64"] = lambda content: b64encode(content).decode()


def render_section(table: TableRecord, charts: Sequence["Chart"], gallery: Gallery) -> str:
    # Imported here: putting finished sections together should not wait for pandas.
    from vosflow.report.cells import blocks

    template = _TEMPLATES.get_template("section.html")
    return template.render(table=table, blocks=blocks(table), charts=charts, gallery=gallery)


def render_page(sections: Mapping[str, str], version: str) -> str:
    """`sections` are from `render_section`, by the name under which the contents list them."""
    return _TEMPLATES.get_template("page.html").render(sections=sections, version=version)
