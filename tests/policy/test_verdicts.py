from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from policy.engine import Outcome, Policy, Scope, judge_offers, questions_before_search, wording
from policy.engine.caps import Cap, Locality
from policy.engine.rules import (
    AirlineRule,
    BudgetRule,
    CabinRule,
    CapTableRule,
    FareCapRule,
    GroundRule,
    HotelCapRule,
    HotelChainRule,
    MarginRule,
    QuestionRule,
    StarsRule,
)
from policy.sample import SAMPLE_RULES
from tests.policy.builders import (
    LONDON,
    PARIS,
    TODAY,
    flight,
    gbp,
    hotel,
    leg,
    policy,
    rate,
    selection,
    trip,
    usd,
    verdict,
    why,
)
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin

ALLOWED, WARNING, REASON, APPROVAL, HIDDEN = Outcome
SAMPLE = policy(*SAMPLE_RULES)
EXECUTIVES = Scope(groups=["Executives"])


class TestSampleCompany:
    @pytest.mark.parametrize(
        ("offer", "explanation"),
        [
            (hotel(412), "$412 a night is above the $350 cap for New York"),
            (flight("600.01"), "$600.01 a segment is above the $600 cap"),
            (flight(cabin=Cabin.BUSINESS), "Business is above economy, the highest cabin allowed"),
            (flight(family="Business"), "Business is above economy, the highest cabin allowed"),
            (flight(carrier="NK"), "Spirit Airlines is a blocked airline"),
            (flight(operator="NK"), "Spirit Airlines is a blocked airline"),
            (flight(cabin=None), "The cabin on AA100 is not known"),
            (flight(family=None), "The airline did not name the fare family"),
            (flight(family="Optima"), "The fare family “Optima” is not known"),
            (
                hotel(340, due_at_hotel=[usd(35)]),
                "$375 a night (with fees due at the hotel) is above the $350 cap for New York",
            ),
        ],
    )
    def test_a_hidden_offer_says_why(self, offer, explanation):
        judged = verdict(SAMPLE, offer)

        assert (judged.outcome, why(judged), judged.version) == (HIDDEN, [explanation], 3)
        assert judged.findings[0].rule in SAMPLE.sentences([])

    def test_a_fraction_of_a_cent_over_the_cap_is_over_it(self):
        stay = hotel(350, nights=3, price=usd("1050.01"))

        assert why(verdict(SAMPLE, stay))[0].startswith("$350.01 a night is above the $350 cap")

    def test_flights_above_the_threshold_need_approval_and_no_reason(self):
        both_ways = flight(1200, legs=[leg(), leg()])

        for judged in (verdict(SAMPLE, both_ways), selection(SAMPLE, both_ways, hotel(300))):
            assert (judged.outcome, judged.needs_reason) == (APPROVAL, False)
            assert why(judged) == ["$1,200 of flights is above the $1,000 limit"]

    def test_a_selection_is_over_a_budget_that_each_part_is_within(self):
        parts = [flight(550), flight(550)]

        assert {offer.outcome for offer in judge_offers(SAMPLE, trip(), parts)} == {ALLOWED}
        assert selection(SAMPLE, *parts).outcome is APPROVAL

    def test_an_airline_is_preferred_only_when_it_sells_every_flight(self):
        assert verdict(SAMPLE, flight(legs=[leg(carrier="UA"), leg(carrier="BA")])).preferred
        assert not verdict(SAMPLE, flight(legs=[leg(carrier="UA"), leg(carrier="AA")])).preferred

    def test_asking_for_an_exception_turns_hiding_into_a_reason_and_approval(self):
        judged = verdict(SAMPLE, hotel(412), trip(exception_requested=True))

        assert (judged.outcome, judged.needs_reason) == (APPROVAL, True)


def test_without_rules_everything_is_allowed():
    assert verdict(Policy(), flight(9000, cabin=None)).outcome is ALLOWED


def test_the_gravest_finding_decides_and_a_wanted_reason_survives_it():
    rules = policy(StarsRule(most=2, action=REASON), HotelCapRule(limit=usd(100)))

    judged = verdict(rules, hotel())

    assert [finding.outcome for finding in judged.findings] == [APPROVAL, REASON]
    assert (judged.outcome, judged.needs_reason) == (APPROVAL, True)


def test_a_fare_cap_is_for_each_traveler():
    assert verdict(SAMPLE, flight(900), trip(request={"passengers": 2})).outcome is ALLOWED


def test_a_ground_excuses_only_the_rules_that_it_names():
    rules = policy(*SAMPLE_RULES, GroundRule(name="Medical need", excuses=["cabin"]))

    judged = verdict(rules, flight(cabin=Cabin.FIRST, carrier="NK"), trip(ground="Medical need"))

    assert [finding.outcome for finding in judged.findings] == [HIDDEN, APPROVAL]


@pytest.mark.parametrize(
    ("stance", "name", "chain", "outcome", "preferred"),
    [
        ("block", "Alder Inn", None, HIDDEN, False),
        ("block", "Aldershot Inn", None, ALLOWED, False),
        ("require", "The Grand", "ALDER Hotels", ALLOWED, False),
        ("require", "The Grand", None, HIDDEN, False),
        ("prefer", "The Alder", None, ALLOWED, True),
    ],
)
def test_a_chain_is_recognized_by_whole_words(stance, name, chain, outcome, preferred):
    rules = policy(HotelChainRule(stance=stance, names=["Alder"], action=HIDDEN))

    judged = verdict(rules, hotel(name=name, chain=chain))

    assert (judged.outcome, judged.preferred) == (outcome, preferred)


class TestOverlap:
    def test_a_groups_limit_replaces_the_companys_for_its_members_only(self):
        rules = policy(*SAMPLE_RULES, CabinRule(cabin=Cabin.BUSINESS, scope=EXECUTIVES))
        offer = flight(cabin=Cabin.BUSINESS)

        assert verdict(rules, offer, trip(groups={"Executives"})).outcome is ALLOWED
        assert verdict(rules, offer, trip(groups={"Sales"})).outcome is HIDDEN

    def test_a_group_outranks_a_city(self):
        london = HotelCapRule(limit=usd(200), cities=[Locality(city="London", country="GB")])
        rules = policy(london, HotelCapRule(limit=usd(500), scope=EXECUTIVES))

        assert verdict(rules, hotel(400), trip(LONDON, groups={"Executives"})).outcome is ALLOWED

    def test_equally_narrow_limits_all_apply(self):
        rules = policy(HotelCapRule(limit=usd(300)), HotelCapRule(limit=usd(500), action=HIDDEN))

        assert [verdict(rules, hotel(price)).outcome for price in (300, 400, 600)] == [
            ALLOWED,
            APPROVAL,
            HIDDEN,
        ]

    def test_a_groups_block_adds_to_the_companys(self):
        rules = policy(
            *SAMPLE_RULES, AirlineRule(stance="block", airlines=["F9"], scope=EXECUTIVES)
        )

        assert verdict(rules, flight(carrier="NK"), trip(groups={"Executives"})).outcome is HIDDEN

    def test_a_table_replaces_a_flat_cap_only_where_it_has_a_rate(self):
        table = CapTableRule(name="Cities", caps=[Cap(place="Paris", limit=usd(500))])
        rules = policy(table, HotelCapRule(limit=usd(350)))

        assert verdict(rules, hotel(450), trip(PARIS)).outcome is ALLOWED
        assert why(verdict(rules, hotel(450))) == [
            "$450 a night is above the $350 cap for New York"
        ]

    def test_a_cap_can_follow_the_hotels_city_instead_of_the_destination(self):
        caps = [Cap(place="London", limit=usd(300)), Cap(limit=usd(100))]
        rules = policy(CapTableRule(name="Cities", caps=caps, by_hotel_city=True))
        rooms = [hotel(200, city=city, country="GB") for city in ("London", "Slough")]

        assert [offer.outcome for offer in judge_offers(rules, trip(LONDON), rooms)] == [
            ALLOWED,
            APPROVAL,
        ]

    def test_travelers_read_only_the_rules_that_can_apply_to_them(self):
        rules = policy(CabinRule(), CabinRule(cabin=Cabin.BUSINESS, scope=EXECUTIVES))

        assert rules.sentences([]) == ["Fly economy; anything else needs approval."]
        assert rules.sentences(["Executives"]) == [
            "For Executives, fly business or below; anything else needs approval."
        ]


class TestMissingData:
    CUSTOMER = Scope(purposes=["Customer visit"])

    @pytest.mark.parametrize("answers", [{}, {"purpose": "something unlisted"}])
    def test_an_unanswered_scope_binds_but_never_relaxes(self, answers):
        generous = policy(CabinRule(), CabinRule(cabin=Cabin.BUSINESS, scope=self.CUSTOMER))
        strict = policy(CabinRule(cabin=Cabin.BUSINESS), CabinRule(scope=self.CUSTOMER))

        for rules in (generous, strict):
            judged = verdict(rules, flight(cabin=Cabin.BUSINESS), trip(answers=answers))
            assert (judged.outcome, [question.key for question in judged.questions]) == (
                APPROVAL,
                ["purpose"],
            )

    def test_the_purpose_is_asked_only_of_those_whose_rules_turn_on_it(self):
        rules = policy(CabinRule(scope=self.CUSTOMER.replace(groups=("Sales",))))

        (question,) = questions_before_search(rules, trip(groups={"Sales"}))

        assert question.answers == ("Customer visit", "Other")
        assert not questions_before_search(rules, trip())
        assert not questions_before_search(
            rules, trip(groups={"Sales"}, answers={"purpose": "other"})
        )

    def test_an_open_question_hides_nothing_and_lets_no_selection_pass(self):
        rule = QuestionRule(text="Is it for a customer?", action=HIDDEN)

        listed, selected = verdict(policy(rule), flight()), selection(policy(rule), flight())

        assert (listed.outcome, listed.questions) == (ALLOWED, (rule.question,))
        assert (selected.outcome, selected.questions) == (APPROVAL, (rule.question,))

    def test_a_question_about_a_cabin_is_not_asked_below_it(self):
        rules = policy(QuestionRule(text="Needed?", from_cabin=Cabin.BUSINESS))

        assert not selection(rules, flight(), hotel()).questions

    def test_a_rate_with_unstated_tax_passes_only_if_its_whole_price_does(self):
        rules = policy(HotelCapRule(limit=usd(333), with_tax=False))

        assert verdict(rules, hotel(333, tax=None)).outcome is ALLOWED
        assert "its tax not stated" in why(verdict(rules, hotel(340, tax=None)))[0]

    @pytest.mark.parametrize(
        ("rule", "offer"),
        [
            (StarsRule(most=4), hotel(stars=None)),
            (AirlineRule(stance="require", nationalities=["US"]), flight(carrier="ZZ")),
            (AirlineRule(stance="block", nationalities=["RU"]), flight(carrier="ZZ")),
        ],
    )
    def test_an_unknown_fact_fails_the_rule_that_needs_it(self, rule, offer):
        assert why(verdict(policy(rule), offer))[0].endswith("is not known")


class TestCurrencies:
    CAP = HotelCapRule(limit=gbp(200))

    def test_bare_numbers_are_never_compared(self):
        dollar = rate("GBP", "USD", "1.25")
        rules = policy(self.CAP, rates=[dollar])

        over = verdict(rules, hotel(260))

        assert verdict(rules, hotel(240)).outcome is ALLOWED
        assert over.findings[0].rate == dollar
        assert why(over) == [
            "£208 a night is above the £200 cap for New York "
            "(at 1 GBP = 1.25 USD on 1 December 2025)"
        ]

    def test_the_rates_in_a_verdict_are_enough_to_work_it_out_again(self):
        euro = [rate("EUR", "USD", "1.17"), rate("EUR", "GBP", "0.87"), rate("EUR", "JPY", "180")]
        rules = policy(self.CAP, MarginRule(product="hotel"), rates=euro)
        rooms = [hotel(300), hotel(Money.of(30000, "JPY")), hotel(gbp(190))]

        for room in rooms:
            first = selection(rules, room, among=rooms)
            assert selection(rules.replace(rates=first.rates), room, among=rooms) == first

    def test_a_stale_rate_passes_nothing(self):
        def at_age(days):
            rates = [rate("GBP", "USD", "1.25", TODAY - timedelta(days))]
            return verdict(policy(self.CAP, rates=rates), hotel(10))

        assert at_age(31).outcome is ALLOWED
        assert "more than 31 days ago" in why(at_age(32))[0]

    @pytest.mark.parametrize(
        ("cap", "over", "currency", "text"),
        [
            ("48500", "48501", "JPY", "¥48,501 a night is above the ¥48,500 cap"),
            ("85.250", "85.251", "KWD", "KWD85.251 a night is above the KWD85.250 cap"),
        ],
    )
    def test_zero_and_three_decimal_currencies_stay_exact(self, cap, over, currency, text):
        rules = policy(HotelCapRule(limit=Money.of(cap, currency)))

        assert verdict(rules, hotel(Money.of(cap, currency), nights=3)).outcome is ALLOWED
        assert why(verdict(rules, hotel(Money.of(over, currency), nights=3)))[0].startswith(text)

    def test_a_budget_adds_up_currencies_at_their_rates(self):
        rules = policy(BudgetRule(limit=usd(500)), rates=[rate("GBP", "USD", "1.25")])

        assert why(selection(rules, flight(300), hotel(gbp(200))))[0].startswith("$550 of travel")

    @settings(derandomize=True, max_examples=50, deadline=None)
    @given(st.integers(0, 10**9), st.sampled_from(["USD", "JPY", "KWD", "CHF", "EUR"]))
    def test_an_explanation_writes_money_as_the_rest_of_the_product_does(self, units, currency):
        amount = Money.from_minor_units(units, currency)

        assert wording.price(amount.amount, currency) == amount.brief


def test_each_cap_is_its_own_limit():
    rules = policy(
        FareCapRule(limit=usd(100)), FareCapRule(limit=usd(900), per="trip", scope=EXECUTIVES)
    )

    assert verdict(rules, flight(200), trip(groups={"Executives"})).outcome is APPROVAL
