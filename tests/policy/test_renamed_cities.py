from policy.engine.caps import Cap, CapIndex, Locality
from travelagent.domain.money import Money
from travelagent.domain.places import look_up


def test_a_cap_stored_under_a_citys_native_name_holds_under_its_english_one():
    cap = Cap(place="Hannover", country="DE", limit=Money(amount=120, currency="EUR"))
    city = look_up("Hannover").certain

    assert CapIndex([cap]).layers(Locality(city=city.city, country="DE")) == [[cap]]
