"""One plain form for each kind of rule."""

from django.utils.translation import gettext_lazy as _

from policy.forms import flights, hotels, trips
from policy.forms.base import RuleForm
from travelagent.locales import Text

CATALOG: dict[Text, list[type[RuleForm]]] = {
    _("Flights"): [
        flights.CabinForm,
        flights.FareCapForm,
        flights.FareTypeForm,
        flights.AirlineForm,
        flights.ExtrasForm,
    ],
    _("Hotels"): [
        hotels.HotelCapForm,
        hotels.CapTableForm,
        hotels.RoomForm,
        hotels.StarsForm,
        hotels.HotelChainForm,
    ],
    _("Flights, hotels or both"): [
        trips.MarginForm,
        trips.AdvanceForm,
        trips.RefundForm,
        trips.BudgetForm,
        trips.StayForm,
    ],
    _("People’s decisions"): [trips.EveryBookingForm, trips.QuestionForm, trips.GroundForm],
}
FORMS = {form.kind(): form for forms in CATALOG.values() for form in forms}
