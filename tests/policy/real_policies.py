"""Rules from eight published travel policies, each with a booking that meets it and one that fails.

GL is GitLab, SG Sourcegraph, US the US Federal Travel Regulation, UC the University of California,
CA Cambridge, LE Leeds, CO Columbia and DA Dartmouth. They are test material, not statements of
anyone's current policy. Of the fifty, GL11 (ticket credits) and UC3 (paying for one's own upgrade)
cannot be expressed.
"""

from dataclasses import dataclass, field
from datetime import date, time
from decimal import Decimal

from policy.engine import ApprovalTerms, Outcome, Reach, Scope, Silence, Trip
from policy.engine.caps import Cap, Locality
from policy.engine.rules import (
    AdvanceRule,
    AirlineRule,
    BudgetRule,
    CabinRule,
    CapTableRule,
    EveryBookingRule,
    FareCapRule,
    FareTypeRule,
    GroundRule,
    HotelCapRule,
    MarginRule,
    QuestionRule,
    RefundRule,
    RoomRule,
    StarsRule,
    StayRule,
)
from tests.policy.builders import (
    HONOLULU,
    LEEDS,
    LONDON,
    PARIS,
    flight,
    gbp,
    hotel,
    leg,
    place,
    trip,
    usd,
)
from travelagent.domain.offers import Cabin
from travelagent.domain.trips import TimeWindow

ALLOWED, WARNING, REASON, APPROVAL, HIDDEN = Outcome
ECONOMY, PREMIUM, BUSINESS, FIRST = Cabin


@dataclass
class Booking:
    offers: tuple
    outcome: Outcome
    on: Trip
    among: tuple


@dataclass
class Fact:
    rules: list
    bookings: list[Booking]
    """The first meets the rule, and the second does not."""
    approvals: ApprovalTerms = field(default_factory=ApprovalTerms)


def gets(outcome, *offers, on=None, among=()):
    return Booking(offers, outcome, on or trip(), tuple(among))


def british(to=LEEDS, **facts):
    return trip(to, origin=place("Cambridge", "ENG", "GB"), home="GB", **facts)


def cities(country, *names):
    return [Locality(city=name, country=country) for name in names]


def asked(rule, passing, failing, offer, on=trip):
    key = rule.question.key
    return Fact(
        [rule],
        [
            gets(ALLOWED, offer, on=on(answers={key: passing})),
            gets(rule.action, offer, on=on(answers={key: failing})),
        ],
    )


ABROAD, AT_HOME = Scope(reach=Reach.INTERNATIONAL), Scope(reach=Reach.DOMESTIC)
SILENCE_APPROVES = ApprovalTerms(deadline_hours=24, silence=Silence.APPROVE)
COACH = CabinRule(action=HIDDEN)
GL3 = CabinRule(premium_hours=5, action=HIDDEN)
GL7 = HotelCapRule(limit=usd(300), with_tax=True)
UC4 = HotelCapRule(
    limit=usd(333),
    with_tax=False,
    scope=Scope(countries=["US"], except_countries=["US-AK", "US-HI"]),
)
US2 = CabinRule(
    premium_hours=8, measure="journey", upgrade_needs_approval=True, action=HIDDEN, scope=ABROAD
)
US7 = AirlineRule(
    stance="require",
    nationalities=["US"],
    action=HIDDEN,
    scope=Scope(funding=["Federal grant", "Defense grant"]),
)
US9 = GroundRule(name="Open Skies", excuses=["supplier"], scope=Scope(funding=["Federal grant"]))
FEDERAL = {"funding": "Federal grant"}
LODGING = CapTableRule(
    name="Per diem",
    with_tax=False,
    caps=[
        Cap(place="New York City", region="NY", country="US", limit=usd(cap), start=start, end=end)
        for cap, start, end in [
            (342, date(2025, 10, 1), date(2025, 12, 31)),
            (179, date(2026, 1, 1), date(2026, 2, 28)),
        ]
    ],
)
INCLUSIVE = {"with_breakfast": True, "breakfast_value": gbp(15)}
CA5 = HotelCapRule(limit=gbp(130), scope=AT_HOME, action=HIDDEN, **INCLUSIVE)
LE1 = [
    HotelCapRule(limit=gbp(100), scope=AT_HOME, **INCLUSIVE),
    HotelCapRule(limit=gbp(120), cities=cities("GB", "Manchester", "Bristol"), **INCLUSIVE),
    HotelCapRule(limit=gbp(200), cities=cities("GB", "London", "Edinburgh", "Oxford"), **INCLUSIVE),
]
LE2 = [
    HotelCapRule(limit=gbp(140), scope=ABROAD),
    HotelCapRule(limit=gbp(200), cities=cities("FR", "Paris")),
]
LYON = place("Lyon", "84", "FR")
MORNING = {"outbound_times": TimeWindow(depart_after=time(9), depart_before=time(10))}
OUT_AND_BACK = [leg(leaves="2026-02-09T22:00Z", hours=(3,)), leg(leaves="2026-02-12T09:00Z")]
SOON = {"leaves": "2025-12-18T09:00Z"}

FACTS = {
    "GL1": Fact(
        [
            AdvanceRule(product="flight", days=14, action=WARNING),
            AdvanceRule(product="flight", days=21, action=WARNING, scope=ABROAD),
        ],
        [
            gets(ALLOWED, flight(**SOON)),
            gets(WARNING, flight(**SOON), on=trip(LONDON)),
            gets(WARNING, flight(leaves="2025-12-14T09:00Z")),
        ],
    ),
    "GL2": Fact(
        [MarginRule(benchmark="median", percent=20)],
        [
            gets(ALLOWED, flight(480), among=[flight(300), flight(400)]),
            gets(APPROVAL, flight(481), among=[flight(300), flight(400)]),
        ],
    ),
    "GL3": Fact(
        [GL3],
        [
            gets(ALLOWED, flight(hours=(6,), cabin=PREMIUM)),
            gets(HIDDEN, flight(hours=(4,), cabin=PREMIUM)),
            gets(HIDDEN, flight(hours=(6,), cabin=BUSINESS)),
        ],
    ),
    "GL4": asked(
        QuestionRule(text="Do you make three such trips a quarter?", from_cabin=BUSINESS),
        "Yes",
        "No",
        flight(hours=(9,), cabin=BUSINESS),
    ),
    "GL5": Fact(
        [COACH, GroundRule(name="Taller than 2 m", excuses=["cabin"], up_to_cabin=PREMIUM)],
        [
            gets(APPROVAL, flight(cabin=PREMIUM), on=trip(ground="Taller than 2 m")),
            gets(HIDDEN, flight(cabin=BUSINESS), on=trip(ground="Taller than 2 m")),
        ],
    ),
    "GL6": Fact(
        [AdvanceRule(days=21)],
        [gets(ALLOWED, flight()), gets(APPROVAL, flight(**SOON))],
        SILENCE_APPROVES,
    ),
    "GL7": Fact(
        [GL7.replace(market_lifts=True)],
        [
            gets(ALLOWED, hotel(255, tax=45), among=[hotel(100), hotel(120)]),
            gets(APPROVAL, hotel(280, tax=45), among=[hotel(100), hotel(120)]),
            gets(ALLOWED, hotel(280, tax=45), among=[hotel(400), hotel(420)]),
        ],
    ),
    "GL8": Fact(
        [AdvanceRule(product="hotel", days=7, action=WARNING)],
        [gets(ALLOWED, hotel(check_in="2025-12-08")), gets(WARNING, hotel(check_in="2025-12-07"))],
    ),
    "GL9": Fact(
        [RoomRule(barred=["suite", "deluxe"]), RefundRule(product="hotel", where_available=True)],
        [
            gets(ALLOWED, hotel(), among=[hotel(refundable=True, property_id="another")]),
            gets(APPROVAL, hotel(), among=[hotel(refundable=True)]),
            gets(APPROVAL, hotel(room="Junior Suite", refundable=True)),
        ],
    ),
    "GL10": Fact(
        [GL7.replace(action=HIDDEN), GroundRule(name="Event room block", excuses=["hotel_price"])],
        [gets(APPROVAL, hotel(380), on=trip(ground="Event room block")), gets(HIDDEN, hotel(380))],
    ),
    "SG1": Fact(
        [MarginRule(product="hotel", benchmark="median")],
        [
            gets(ALLOWED, hotel(200), among=[hotel(100), hotel(900)]),
            gets(APPROVAL, hotel(260), among=[hotel(100), hotel(200), hotel(900)]),
        ],
    ),
    "SG2": Fact(
        [FareCapRule(limit=usd(500), per="trip")],
        [gets(ALLOWED, flight(500)), gets(APPROVAL, flight(501))],
        SILENCE_APPROVES,
    ),
    "SG3": Fact(
        [
            GL7,
            BudgetRule(
                limit=usd(4000),
                per_traveler=True,
                lifts_caps=True,
                scope=Scope(purposes=["Team travel"]),
            ),
        ],
        [
            gets(outcome, flight(fare), hotel(500, nights=4), on=trip(answers={"purpose": purpose}))
            for outcome, fare, purpose in [
                (ALLOWED, 2000, "Team travel"),
                (APPROVAL, 2001, "Team travel"),
                (APPROVAL, 100, "Other"),
            ]
        ],
    ),
    "US1": Fact([CabinRule()], [gets(ALLOWED, flight()), gets(APPROVAL, flight(cabin=PREMIUM))]),
    "US2": Fact(
        [COACH, US2],
        [
            gets(APPROVAL, flight(hours=(4, 2, 4), cabin=PREMIUM), on=trip(LONDON)),
            gets(HIDDEN, flight(hours=(7,), cabin=PREMIUM), on=trip(LONDON)),
            gets(HIDDEN, flight(hours=(4, 2, 4), cabin=PREMIUM)),
        ],
    ),
    "US3": Fact(
        [US2.replace(business_hours=Decimal(14))],
        [
            gets(APPROVAL, flight(hours=(9, 2, 4), cabin=BUSINESS), on=trip(LONDON)),
            gets(HIDDEN, flight(hours=(8, 2, 4), cabin=BUSINESS), on=trip(LONDON)),
        ],
    ),
    "US4": Fact(
        [
            COACH,
            *(GroundRule(name=name, excuses=["cabin"]) for name in ["Medical need", "Security"]),
        ],
        [
            gets(APPROVAL, flight(cabin=BUSINESS), on=trip(ground="Security")),
            gets(HIDDEN, flight(cabin=BUSINESS), on=trip(ground="Comfort")),
        ],
    ),
    "US5": Fact(
        [LODGING],
        [
            gets(ALLOWED, hotel(340, tax=50, check_in="2025-12-10", city="Jersey City")),
            gets(APPROVAL, hotel(180, tax=20, check_in="2026-02-09", city="Jersey City")),
        ],
    ),
    "US6": Fact(
        [StayRule(night_before=True)],
        [
            gets(ALLOWED, flight(legs=OUT_AND_BACK), hotel(check_in="2026-02-09", nights=3)),
            gets(APPROVAL, flight(leaves="2026-02-10T09:00Z"), hotel(check_in="2026-02-09")),
            gets(APPROVAL, flight(legs=OUT_AND_BACK), hotel(check_in="2026-02-09", nights=4)),
        ],
    ),
    "US7": Fact(
        [US7],
        [
            gets(ALLOWED, flight(carrier="DL", operator="AF"), on=trip(PARIS, answers=FEDERAL)),
            gets(HIDDEN, flight(carrier="AF", operator="DL"), on=trip(PARIS, answers=FEDERAL)),
            gets(ALLOWED, flight(carrier="AF"), on=trip(PARIS, answers={"funding": "Other"})),
        ],
    ),
    "US8": Fact(
        [US7, GroundRule(name="A US carrier adds 24 h", excuses=["supplier"])],
        [
            gets(outcome, flight(carrier="AF"), on=trip(PARIS, answers=FEDERAL, ground=ground))
            for outcome, ground in [(APPROVAL, "A US carrier adds 24 h"), (HIDDEN, None)]
        ],
    ),
    "US9": Fact(
        [US7, US9],
        [
            gets(outcome, flight(carrier="AF"), on=trip(PARIS, answers=answers, ground=US9.name))
            for outcome, answers in [(APPROVAL, FEDERAL), (HIDDEN, {"funding": "Defense grant"})]
        ],
    ),
    "UC1": Fact(
        [COACH],
        [
            gets(ALLOWED, flight(hours=(15,)), on=trip(LONDON)),
            gets(HIDDEN, flight(hours=(15,), cabin=PREMIUM), on=trip(LONDON, answers=FEDERAL)),
        ],
    ),
    "UC2": Fact(
        [COACH, GroundRule(name="Coach is not available", excuses=["cabin"], action=REASON)],
        [
            gets(REASON, flight(cabin=BUSINESS), on=trip(ground="Coach is not available")),
            gets(HIDDEN, flight(cabin=BUSINESS)),
        ],
    ),
    "UC4": Fact(
        [UC4],
        [
            gets(ALLOWED, hotel(333, tax=50, due_at_hotel=[usd(30)])),
            gets(APPROVAL, hotel(334)),
            gets(ALLOWED, hotel(400, city="Honolulu"), on=trip(HONOLULU)),
        ],
    ),
    "UC5": Fact(
        [RoomRule(required=["single", "standard"])],
        [gets(ALLOWED, hotel(room="Single room")), gets(APPROVAL, hotel(room="Family Room"))],
    ),
    "UC6": asked(
        QuestionRule(text="Is the hotel over 40 miles from home and office?", product="hotel"),
        "Yes",
        "No",
        hotel(),
    ),
    # Encouraged, not required: the other airline is allowed too, and only not preferred.
    "UC7": Fact(
        [AirlineRule(stance="prefer", airlines=["UA"])],
        [gets(ALLOWED, flight(carrier="UA")), gets(ALLOWED, flight(carrier="AA"))],
    ),
    "CA1": Fact(
        [COACH],
        [
            gets(ALLOWED, flight(), on=british(PARIS, groups={"Professors"})),
            gets(HIDDEN, flight(cabin=BUSINESS), on=british(PARIS, groups={"Professors"})),
        ],
    ),
    "CA2": Fact(
        [
            CabinRule(business_hours=8, upgrade_needs_approval=True, action=HIDDEN),
            GroundRule(name="Health", excuses=["cabin"]),
        ],
        [
            gets(APPROVAL, flight(hours=(9,), cabin=BUSINESS)),
            gets(HIDDEN, flight(hours=(7,), cabin=BUSINESS)),
            gets(APPROVAL, flight(hours=(7,), cabin=BUSINESS), on=trip(ground="Health")),
        ],
    ),
    "CA3": Fact(
        [FareTypeRule(barred=["flexible"], action=REASON)],
        [
            gets(ALLOWED, flight(family="Economy Standard")),
            gets(REASON, flight(family="Economy Flex")),
            gets(REASON, flight(refundable=True, penalty=0)),
        ],
    ),
    "CA4": asked(
        QuestionRule(
            text="Could you get there by train within 6 hours?",
            passing=["No"],
            failing=["Yes"],
            product="flight",
            action=REASON,
            scope=Scope(countries=["GB", "FR", "BE", "NL"]),
        ),
        "No",
        "Yes",
        flight(),
        on=lambda **facts: british(PARIS, **facts),
    ),
    "CA5": Fact(
        [CA5],
        [
            gets(ALLOWED, hotel(gbp(110), tax=20, breakfast=True), on=british()),
            gets(HIDDEN, hotel(gbp(100), tax=20), on=british()),
        ],
    ),
    "CA6": Fact(
        [CA5, StarsRule(most=3, action=REASON, scope=ABROAD)],
        [
            gets(ALLOWED, hotel(gbp(400), stars=3), on=british(PARIS)),
            gets(REASON, hotel(gbp(90), stars=4), on=british(PARIS)),
        ],
    ),
    "CA7": Fact(
        [CA5, GroundRule(name="Conference hotel", excuses=["hotel_price"])],
        [
            gets(APPROVAL, hotel(gbp(190)), on=british(ground="Conference hotel")),
            gets(HIDDEN, hotel(gbp(190)), on=british()),
        ],
    ),
    "LE1": Fact(
        LE1,
        [
            gets(outcome, hotel(gbp(price), breakfast=True), on=british(to))
            for outcome, price, to in [
                (ALLOWED, 200, LONDON),
                (APPROVAL, 101, LEEDS),
                (ALLOWED, 120, place("Bristol", "ENG", "GB")),
                (APPROVAL, 121, place("Bristol", "ENG", "GB")),
            ]
        ],
    ),
    "LE2": Fact(
        LE2,
        [
            gets(ALLOWED, hotel(gbp(190)), on=british(PARIS)),
            gets(APPROVAL, hotel(gbp(190)), on=british(LYON)),
        ],
    ),
    "LE3": Fact(
        [HotelCapRule(limit=gbp(100), with_reason=True)],
        [gets(ALLOWED, hotel(gbp(100))), gets(APPROVAL, hotel(gbp(110)))],
    ),
    "LE4": Fact(
        [
            CA5,
            GroundRule(name="Medical", excuses=["hotel_price"], evidence="a professional’s letter"),
        ],
        [
            gets(APPROVAL, hotel(gbp(150)), on=british(ground="Medical")),
            gets(HIDDEN, hotel(gbp(150)), on=british()),
        ],
    ),
    "LE5": Fact(
        [RoomRule(barred_properties=["apartment", "holiday home"], action=WARNING)],
        [gets(ALLOWED, hotel()), gets(WARNING, hotel(name="Riverside Apartments"))],
    ),
    "CO1": Fact(
        [MarginRule(benchmark="lowest", action=REASON)],
        [
            gets(ALLOWED, flight(300), among=[flight(310)]),
            gets(REASON, flight(310), among=[flight(300)]),
        ],
    ),
    "CO2": Fact(
        [CabinRule(cabin=PREMIUM, action=HIDDEN)],
        [
            gets(ALLOWED, flight(cabin=PREMIUM)),
            gets(HIDDEN, flight(cabin=BUSINESS)),
            gets(HIDDEN, flight(cabin=FIRST)),
        ],
    ),
    "CO3": Fact(
        [US7.replace(scope=Scope(funding=["Federal grant"], reach=Reach.INTERNATIONAL))],
        [
            gets(ALLOWED, flight(carrier="UA"), on=trip(LONDON, answers=FEDERAL)),
            gets(HIDDEN, flight(carrier="BA"), on=trip(LONDON, answers=FEDERAL)),
            gets(ALLOWED, flight(carrier="AC"), on=trip(answers=FEDERAL)),
        ],
    ),
    "CO4": Fact(
        [HotelCapRule(limit=usd(400)), HotelCapRule(limit=usd(350), scope=Scope(countries=["US"]))],
        [gets(ALLOWED, hotel(380), on=trip(PARIS)), gets(APPROVAL, hotel(380))],
    ),
    "CO5": Fact(
        [EveryBookingRule(scope=Scope(funding=["The department"]))],
        [
            gets(ALLOWED, flight(), on=trip(answers={"funding": "Other"})),
            gets(APPROVAL, flight(), on=trip(answers={"funding": "The department"})),
        ],
    ),
    "CO6": asked(QuestionRule(text="Do your dates match the conference’s?"), "Yes", "No", flight()),
    "DA1": Fact(
        [MarginRule(window_hours=2, action=REASON)],
        [
            gets(outcome, flight(400), on=trip(request=MORNING), among=[flight(200, leaves=leaves)])
            for outcome, leaves in [(ALLOWED, "2026-02-09T12:01Z"), (REASON, "2026-02-09T12:00Z")]
        ],
    ),
    "DA2": Fact(
        [
            CabinRule(
                business_hours=7,
                business_overnight_hours=5,
                upgrade_needs_approval=True,
                action=HIDDEN,
            )
        ],
        [
            gets(APPROVAL, flight(hours=(6,), cabin=BUSINESS, leaves="2026-02-09T22:00Z")),
            gets(HIDDEN, flight(hours=(6,), cabin=BUSINESS)),
            gets(APPROVAL, flight(hours=(8,), cabin=BUSINESS)),
        ],
    ),
}
