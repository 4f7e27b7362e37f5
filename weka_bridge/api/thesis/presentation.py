"""What the reports of the thesis hold."""

from weka_bridge.api.thesis import claims, printed, tables
from weka_metrics.scores.analysis import Analysis
from weka_plugins.formats.elements import Element
from weka_plugins.tables.presentation import Presentation
from weka_plugins.tables.views import VIEWS, View

_OWN_VIEWS = {
    "printed": View(printed.PrintedRow, printed.printed_beside_ours, tables.z_scores),
    "agreement": View(
        printed.AgreementRow, printed.agreement, tables.agreement, printed.CHECKED_AGAINST
    ),
    "claims": View(claims.ClaimRow, claims.judge, tables.claims),
}


class ThesisPresentation(Presentation):
    views = VIEWS | _OWN_VIEWS
    in_json = (*Presentation.in_json, *_OWN_VIEWS)

    def summary(self, analysis: Analysis) -> list[Element]:
        return tables.report(analysis)

    def overview(self, analysis: Analysis) -> list[Element]:
        usual = super().overview(self.tested(analysis))
        return tables.datasets(analysis) + tables.conclusions(analysis) + usual

    def tested(self, analysis: Analysis) -> Analysis:
        return printed.untuned(analysis)
