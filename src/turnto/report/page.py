"""A check's result as one page that needs no network: the findings beside the map."""

from collections.abc import Mapping

from turnto.report.assets import offline_page
from turnto.report.result import Report
from turnto.report.view import book_view, findings_view

STYLES = ("map/chart.css", "map/map.css", "report/workspace.css", "report/panes.css")


def report_page(report: Report, visits: Mapping[str, float] | None = None) -> str:
    """`visits` is the share of random games that pass through each section."""
    book = book_view(report)
    return offline_page(
        title=f"{book['title']}: turnto report",
        script="report/page.js",
        styles=STYLES,
        data={"book": book, "check": findings_view(report), "visits": visits},
    )
