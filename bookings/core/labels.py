"""Translatable names for the words of the pure packages, which know no language but English."""

from django.utils.translation import gettext_lazy as _

from travelagent.assistant.proposal import Refinement
from travelagent.domain.offers import Cabin

CABINS = {
    Cabin.ECONOMY: _("economy"),
    Cabin.PREMIUM_ECONOMY: _("premium economy"),
    Cabin.BUSINESS: _("business"),
    Cabin.FIRST: _("first"),
}
REFINEMENTS = {
    Refinement.CHEAPER: _("cheaper"),
    Refinement.EARLIER: _("earlier"),
    Refinement.LATER: _("later"),
    Refinement.MORE: _("more"),
}
