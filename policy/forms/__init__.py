"""One plain form for each kind of rule."""

from policy.forms import flights, hotels, trips
from policy.forms.base import RuleForm

CATALOG: dict[str, list[type[RuleForm]]] = {
    "Flights": [flights.CabinForm, flights.FareCapForm, flights.FareTypeForm, flights.AirlineForm],
    "Hotels": [
        hotels.HotelCapForm,
        hotels.CapTableForm,
        hotels.RoomForm,
        hotels.StarsForm,
        hotels.HotelChainForm,
    ],
    "Flights, hotels or both": [
        trips.MarginForm,
        trips.AdvanceForm,
        trips.RefundForm,
        trips.BudgetForm,
        trips.StayForm,
    ],
    "People’s decisions": [trips.EveryBookingForm, trips.QuestionForm, trips.GroundForm],
}
FORMS = {form.kind(): form for forms in CATALOG.values() for form in forms}
