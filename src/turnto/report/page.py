"""A check's result as one page that needs no network: the findings beside the map."""

from turnto.odds.result import Simulation
from turnto.report.assets import offline_page
from turnto.report.result import Report
from turnto.report.view import book_view, findings_view, visits_view

STYLES = ("map/chart.css", "map/map.css", "report/workspace.css", "report/panes.css")


def report_page(report: Report, games: Simulation | None = None) -> str:
    """With `games`, played at random, the map can be shaded by how often each section is seen."""
    book = book_view(report)
    return offline_page(
        title=f"{book['title']}: turnto report",
        script="report/page.js",
        styles=STYLES,
        data={"book": book, "check": findings_view(report), "visits": visits_view(games)},
    )
