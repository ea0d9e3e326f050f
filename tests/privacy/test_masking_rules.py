"""What is masked in typed text and what stays. Each secret is written between « and »."""

import re

import pytest

from audit.redaction import redact, redact_recorded

SECRETS = [
    "My passport (expires 2031) is «561234567»",
    "My passport, issued in Chicago on 3 May 2021 and valid to 02/05/2031, is «561234567».",
    "passport number\n«561234567»",
    "Passport details below\n\nName: as on file\nNo: «X1234567»",
    "«561234567» - that is the number in my new passport",
    "Passports: «561234567» and «561234568»",
    "passport (for work): «561234567»",
    "passport«561234567»",
    "passport «561234567» 9 to 12 February, 2 adults, UA1234",
    "passport «5 6 1 2 3 4 5 6 7»",
    "passeport «12 AB 34567»",
    "Reisepassnummer «C01X00T47»",
    "护照号码«E12345678»",
    "passport «٥٦١٢٣٤٥٦٧»",
    "passport «５６１２３４５６７»",  # noqa: RUF001
    "passport «5612\u200b34567»",
    "national insurance «QQ 12 34 56 C»",
    "DNI «12345678Z», SIN «046 454 286»",
    "it is «078-05-1120»",
    "aadhaar «2345 6789 0123»",
    "driver's license «D123-4567-8901»",
    "redress «1234567», known traveler «98765432A»",
    "SkyMiles number «9123456780»",
    "SkyMiles «912-345-6780»",
    "add my MileagePlus «AB123456» please",
    "AAdvantage «4XK92B7»",
    "Marriott Bonvoy #«123456789», cost code 44102200",
    "my Hilton number is «987654321»",
    "World of Hyatt «512345678K»",
    "IHG «123456789»",
    "my Zephyr Circle number is «88123456»",
    "Passport for this trip: «561234567»",
    "add my Delta number to the reservation: «9123456780»",
    "my Delta number is «912-345-6780»",
    "visa«4242424242424242»",
    "password: «correct horse battery staple»",
    "cvv «123»",
    "CVC:«1234»",
    "cvv«123»",
    "cvv2 «123»",
    "«123» is the security code",
    "the three digits on the back are «987»",
    "the cvv of the company card is «321», budget 900",
    "PIN «4821»",
    "CVV is, I think, «123»",
    "the security code, if I remember rightly, is «4821»",
    "cvv... let me look... «123»",
    "c v v is «9 1 7»",
    "C.V.C. «917»",
    "amex «3782-822463-10005» and the 4 digits on the front are «8812»",
    "«4242 4242 4242 4242»\nDEMO TRAVELER\n08/28\n«123»",
    "FF: AA «7XK42M8»",
    "frequent flyer: LH «7XK42M8»",
    "my loyalty number is Delta «123456»",
    "«4242  4242  4242  4242»",
    "«4242\n4242\n4242\n4242»",
    "«4242 - 4242 - 4242 - 4242»",
    "«4242\u00a04242\u20134242.4242»",
    "«42 42 42 42 42 42 42 42»",
    "«424 2424 24242 4242» on 9 February",
    "«४२४२ ४२४२ ४२४२ ४२४२»",
    "room 12 «5555 5555 5555 4444» 12/28 «123»",
    "pay for the flight «4242424242424242»",
    "card «4242 4242 4242 4241» exp 12/28 cvv «123»",
    "refund to «DE89 3704 0044 0532 0130 00» by Friday",
    "«gb82west12345698765432»",
    "my password is «hunter2», Boston on Monday",
    "password for the Delta site: «Tr0ub4dor&3»",
    'the passphrase is «"correct horse battery"»',
    "pwd «s3cret!x»",
    "«Hunter2!» is my password",
]
HARMLESS = [
    "I have my passport, book UA1234 or BA 117 on 2027-02-09, back 12/02/2027",
    "passport is fine, UA 1234 UA 5678",
    "My passport expires 09.02.2031 and my visa ends 20310209",
    "SkyMiles member, budget 1500000, or $1,250.00, or 1 500 000 IDR",
    "Bonvoy member, hotel near 94105-1234 or SW1A 1AA or CA 94105",
    "I have PreCheck. Call me on 3125550100, (312) 555-0100, +44 20 7946 0958 or 020 7946 0958",
    "passport renewed; booking reference K7QX2M, ticket 0161234567890, confirmation 81234567",
    "passport ready, K7QX2M",
    "loyalty does not matter. Cost code 44102200, 44102300 or CC-4410-22, project Apollo2027",
    "Global Entry holder, 44102200 is the cost centre",
    "cost code 4242-4242-4242-4242",
    "flight number 1234, order number 123456789, my number is 3125550100",
    "United 1234 from ORD, Hilton 90210, card ending 4242",
    "Mein Reisepass ist neu, Telefon 030 12345678",
    "the Hilton, 312-555-0100, account code 12345678",
    "passport is fine, the confirmation for my booking is 81234567",
    "2027-02-09 2027-02-13",
    "312 555 0100 312 555 0199",
    "KTN to SIN 9-12 February 2027, 0900-1700",
    "no cvv needed, flight 123",
    "no cvv needed, thanks, hotel near 350 Fifth Avenue",
    "Have my passport. JFK to LHR 06212027",
    "Have my passport. LHR to JFK 21062027",
    "FF: AA 1234 is the flight",
    "hotel near PIN code 560001",
    "I forgot my password, and the password is expired",
    "use 120000 miles from my SkyMiles",
]


@pytest.mark.parametrize("marked", SECRETS)
def test_a_secret_is_masked_and_the_words_around_it_stay(marked):
    masked = re.sub("«[^»]*»", "[removed]", marked)

    assert redact(re.sub("[«»]", "", marked)) == masked
    assert redact(masked) == redact_recorded(masked) == masked


@pytest.mark.parametrize("text", HARMLESS)
def test_what_a_trip_needs_stays_readable_even_beside_a_documents_name(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("earlier", "text", "kept"),
    [
        (["Do you need my passport?"], "561234567", "[removed]"),
        (["Add my SkyMiles", "One moment"], "here: 9123456780", "here: [removed]"),
        (["the cvv is"], "123", "[removed]"),
        (["my password:"], "hunter2", "[removed]"),
        (["cvv [removed]"], "900", "900"),
        (["I forgot my password"], "Boston on Monday", "Boston on Monday"),
        (["Do you need my passport?"], "UA1234, cost code 44102200", "UA1234, cost code 44102200"),
        (["Boston on Monday"], "44102200", "44102200"),
    ],
)
def test_an_earlier_message_can_say_what_a_number_is(earlier, text, kept):
    assert redact(text, earlier=earlier) == kept


def test_the_audit_keeps_a_reference_that_is_only_near_a_documents_name():
    confirmation = "Member rate at the Hilton, 81234567. Bring a passport. DTSTART:20270209T150000Z"

    assert redact_recorded(confirmation) == confirmation
