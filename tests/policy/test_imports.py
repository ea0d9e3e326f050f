import io
import json
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from policy.engine import Outcome
from policy.engine.rules import CapTableRule
from policy.imports.ecb import read_ecb_rates
from policy.imports.hotel_caps import describe, read_hotel_caps
from policy.models import ExchangeRate, Rule
from policy.selectors import draft_policy, published_policy
from tests.policy.builders import LONDON, PARIS, gbp, hotel, place, policy, trip, verdict
from tests.reference import reference_file
from travelagent.sheets import MAX_BYTES, UnreadableFileError

OWN = (
    "place,region,country,start,end,amount,currency\n"
    "Zürich,,CH,,,1250.50,CHF\n"
    "Portland,ME,US,2027-06-01,2027-09-30,211,USD\n"
)
GSA = """\
,"FY{year} Per Diem Rates",,,,,
STATE,DESTINATION,COUNTY/LOCATION DEFINED,SEASON BEGIN,SEASON END,FY{short} Lodging Rate,M&IE
,Standard CONUS rate applies to all counties not specifically listed.,,,,110,68
AL,Gulf Shores ,Baldwin,{start},{end},134,74
"""
ECB_CSV = "Date, USD, JPY, CYP, \n24 December 2026, 1.1742, 182.35, N/A, \n"
ECB_HISTORY = "Date,USD,JPY,CYP,\n2026-12-24,1.1742,182.35,N/A,\n2007-12-31,1.47,164.9,0.58,\n"
ECB_XML = """<?xml version="1.0" encoding="UTF-8"?>
<gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01"
    xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref">
  <Cube><Cube time='2026-12-24'>
    <Cube currency='USD' rate='1.1742'/><Cube currency='JPY' rate='182.35'/>
  </Cube></Cube>
</gesmes:Envelope>"""


def read(content):
    data = content.encode() if isinstance(content, str) else content
    return read_hotel_caps(data, currency="USD")


def problems(content):
    with pytest.raises(UnreadableFileError) as refusal:
        read(content)
    return refusal.value.problems


def gsa(year, start="October 1", end="February 28"):
    return GSA.format(year=year, short=year % 100, start=start, end=end)


def workbook(*rows, number_format="General"):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes come first"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    sheet.cell(len(rows), len(rows[-1])).number_format = number_format
    book.save(file)
    return file.getvalue()


def zipped(text):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("eurofxref.csv", text)
    return file.getvalue()


def run(command, tmp_path, content, *options):
    path, out, err = tmp_path / "file", io.StringIO(), io.StringIO()
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    call_command(command, path, *options, stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


class TestGsa:
    def test_the_workbook_and_its_csv_print_the_same_rates_without_a_database(self, tmp_path):
        files = [f"data/gsa/FY2026_PerDiemMasterRatesFile.{kind}" for kind in ("xlsx", "csv")]
        contents = [reference_file(name).read_bytes() for name in files]

        first, second = (
            run("import_hotel_caps", tmp_path, content, "--dry-run")[0] for content in contents
        )

        rates = [json.loads(line) for line in first.splitlines()]
        assert first == second
        assert len(rates) == 649 + 1
        assert len({(rate["place"], rate["region"]) for rate in rates}) == 296 + 1
        assert {
            "place": "New York City",
            "region": "NY",
            "country": "US",
            "start": "2026-01-01",
            "end": "2026-02-28",
            "amount": "179.00",
            "currency": "USD",
        } in rates

    @pytest.mark.parametrize(
        "season", [("October 1", "February 28"), ("1-Oct", "28-Feb"), ("10/1/2027", "2/28/2028")]
    )
    def test_a_season_is_placed_in_the_fiscal_year_and_keeps_the_leap_day(self, season):
        default, cap = read(gsa(2028, *season)).caps

        assert (cap.place, cap.start, cap.end) == (
            "Gulf Shores",
            date(2027, 10, 1),
            date(2028, 2, 29),
        )
        assert (default.start, default.end) == (date(2027, 10, 1), date(2028, 9, 30))

    def test_an_expired_table_is_reported(self):
        assert read(gsa(2026)).warnings(date(2026, 9, 30)) == []
        assert "expired on 30 September 2026" in read(gsa(2026)).warnings(date(2026, 10, 1))[0]

    @pytest.mark.django_db
    def test_next_years_file_joins_the_table_and_a_correction_replaces_its_year(self, tmp_path):
        for content in (gsa(2026), gsa(2027), gsa(2027).replace("134", "140")):
            run("import_hotel_caps", tmp_path, content)

        (table,) = draft_policy().rules
        assert [(cap.end.year, cap.limit.amount) for cap in table.caps if cap.place] == [
            (2026, 134),
            (2027, 140),
        ]
        assert (table.with_tax, published_policy().rules) == (False, ())


class TestOwnTable:
    @pytest.mark.parametrize(
        "content",
        [
            OWN.encode("utf-8-sig"),
            OWN.encode("utf-16"),
            OWN.replace("\n", "\r\n").encode("cp1252"),
            "Our caps\n\n" + OWN.replace(",", "\t") + "\n\t\t\n",
            OWN.replace(",", ";").replace("1250.50", "1.250,50"),
            OWN.replace("1250.50,CHF", '"CHF 1,250.50",').replace("211,USD", "$211,"),
            OWN.replace("2027-06-01,2027-09-30", "01/06/2027,30/09/2027"),
            OWN.replace("211,USD", "\uff12\uff11\uff11,\uff35\uff33\uff24"),
            OWN.replace("ME,US", "Maine,United States").replace("place,region", "City,State"),
            workbook(
                ["City", "State", "Country", "From", "To", "Nightly cap", "Currency"],
                ["Zürich", None, "Switzerland", None, None, 1250.5, "chf"],
                ["Portland", "ME", None, datetime(2027, 6, 1), date(2027, 9, 30), 211, "USD"],  # noqa: DTZ001
            ),
        ],
        ids=range(10),
    )
    def test_a_file_reads_the_same_however_it_was_saved(self, content):
        assert read(content).caps == read(OWN).caps

    @pytest.mark.parametrize(
        "content",
        [
            "City,Cap (GBP)\nLondon,200",
            "City,Cap\nLondon,£200",
            workbook(["City", "Cap"], ["London", 200], number_format="[$£-809]#,##0"),
        ],
        ids=["heading", "symbol", "cell format"],
    )
    def test_the_currency_is_taken_from_wherever_the_file_gives_it(self, content):
        assert read(content).caps[0].limit == gbp(200)

    def test_zero_and_three_decimal_amounts_stay_exact(self):
        caps = read('place,amount,currency\nTokyo,"48,500",JPY\nKuwait City,85.250,KWD').caps

        assert [cap.limit.minor_units for cap in caps] == [48500, 85250]

    def test_what_was_assumed_or_not_recognized_is_said(self):
        assert read("place,amount,when\nLodnon,2.0E+02,summer").notes == (
            "Not read: “when”.",
            "Amounts that name no currency are read as USD.",
            "Row 2: no city called Lodnon is known.",
        )

    @pytest.mark.parametrize(
        ("to", "night", "cap"),
        [
            (LONDON, "2027-06-01", 200),
            (LONDON, "2028-02-29", 260),
            (LONDON, "2027-12-01", 260),
            (place("London", "ON", "CA"), "2027-06-01", 100),
            (place("New York", "NY", "US"), "2027-06-01", 300),
            (PARIS, "2027-06-01", 150),
        ],
    )
    def test_the_closest_row_sets_the_cap(self, to, night, cap):
        file = read(
            "place,start,end,amount\nLondon,,,200\nLondon,1 December,28 February,260\n"
            "NYC,,,300\nFrance,,,150\nEverywhere else,,,100"
        )
        rules = policy(CapTableRule(name="Ours", caps=file.caps))

        outcomes = [
            verdict(rules, hotel(price, check_in=night), trip(to)).outcome
            for price in (cap, cap + 1)
        ]

        assert outcomes == [Outcome.ALLOWED, Outcome.NEEDS_APPROVAL]
        assert describe(file.caps[1])["start"] == "--12-01"

    @pytest.mark.parametrize(
        ("row", "cause"),
        [
            ("Paris,,FR,,,,EUR", "the amount is missing"),
            ("Paris,,FR,,,-5,EUR", "not an amount above zero"),
            ("Paris,,FR,,,0,EUR", "not an amount above zero"),
            ("Paris,,FR,,,1.250,EUR", "could mean 1250 or 1.250"),
            ("Paris,,FR,,,1,250,EUR", "under no heading"),
            ("Paris,,FR,,,£200,EUR", "the currency is given as EUR"),
            ("Tokyo,,JP,,,200.5,JPY", "more decimals than JPY"),
            ("Paris,,FR,,,200,EURO", "not a currency"),
            ("Paris,,Gaul,,,200,EUR", "not a country"),
            ("Paris,,FR,01/02/2027,03/04/2027,200,EUR", "the day or the month first"),
            ("Paris,,FR,2027-02-30,,200,EUR", "not a date in the calendar"),
            ("Paris,,FR,2027-03-01,2027-02-01,200,EUR", "before it starts"),
            ("Paris,,FR,June 1,,200,EUR", "needs a start and an end"),
            (",,,,,200,EUR", "the place is missing"),
            ("Total,,,,,1461.50,", "a total is not a cap"),
            ("Portland,ME,US,2027-09-30,2027-10-31,200,USD", "some of these nights, in row 3"),
            ("Portland,ME,US,July 4,July 5,200,USD", "some of these nights, in row 3"),
        ],
    )
    def test_a_bad_row_is_named_with_its_cause(self, row, cause):
        (problem,) = problems(OWN + row)

        assert problem.startswith("Row 4: ")
        assert cause in problem

    @pytest.mark.parametrize(
        ("content", "cause"),
        [
            (b"", "empty"),
            (b"name,age\nx,1", "No header row"),
            (b"place,amount\n", "no rows"),
            (b"place,cap,rate\nParis,1,2", "could each be the amount"),
            (b"\xd0\xcf\x11\xe0....", "old or password-protected"),
            (b"PK\x03\x04 cut short", "damaged"),
            (b"%PDF-1.7\0\x81", "neither"),
            (b"x" * (MAX_BYTES + 1), "larger than 10 MB"),
            (zipped("0" * 31 * 2**20), "Unzipped"),
            (b"place,amount\n" + b"Paris,1\n" * 5001, "at most 5,000"),
        ],
        ids=range(10),
    )
    def test_a_file_that_is_no_table_is_refused_with_the_cause(self, content, cause):
        assert cause in problems(content)[0]

    @pytest.mark.django_db
    def test_one_bad_row_imports_nothing_and_every_bad_row_is_listed(self, tmp_path):
        with pytest.raises(CommandError, match=r"(?s)Row 4: .*Row 5: "):
            run("import_hotel_caps", tmp_path, OWN + "Paris,,,,,lots,EUR\nRome,,,,,,EUR")

        assert not Rule.objects.exists()


class TestEcbRates:
    @pytest.mark.parametrize(
        "content",
        [ECB_CSV.encode(), ECB_HISTORY.encode(), ECB_XML.encode(), zipped(ECB_CSV)],
        ids=["daily", "history", "xml", "zip"],
    )
    def test_each_of_the_ecbs_files_gives_its_latest_day(self, content):
        assert list(map(str, read_ecb_rates(content))) == [
            "1 EUR = 1.1742 USD on 24 December 2026",
            "1 EUR = 182.35 JPY on 24 December 2026",
        ]

    @pytest.mark.parametrize(
        "rates", ["1.1742;19,654.12", "1,1742;19.654,12", "1,1742;19 654,12", "1.1742;19'654.12"]
    )
    def test_a_spreadsheets_thousands_separators_are_read(self, rates):
        usd, idr = read_ecb_rates(f"Date;USD;IDR\n2026-12-24;{rates}".encode())

        assert (str(usd.rate), str(idr.rate)) == ("1.1742", "19654.12")

    @pytest.mark.django_db
    def test_loading_a_day_again_replaces_its_rates(self, tmp_path):
        run("load_exchange_rates", tmp_path, ECB_CSV)
        run("load_exchange_rates", tmp_path, ECB_CSV.replace("1.1742", "1.18"))

        assert [str(row.value.rate) for row in ExchangeRate.objects.all()] == ["182.35", "1.18"]

    @pytest.mark.django_db
    @pytest.mark.parametrize(
        ("content", "cause"),
        [
            (ECB_CSV.replace("182.35", "0"), "Row 2: “0” is not a rate for JPY"),
            (ECB_CSV.replace("1.1742", "1,1742"), "do not line up"),
            (ECB_CSV[:-14], "do not line up"),
            (ECB_CSV.replace("182.35", '"19,654"'), "“19,654” is not a rate"),
            (ECB_HISTORY.replace("1.1742", ""), "Row 2: the rate for USD is missing"),
            (ECB_HISTORY.replace("2026-12-24", ""), "Row 2: the date is missing"),
            (ECB_XML[:-30], "XML is damaged"),
            ("<!DOCTYPE html><html></html>", "not the ECB's XML"),
        ],
        ids=range(8),
    )
    def test_a_bad_file_loads_no_rate(self, tmp_path, content, cause):
        with pytest.raises(CommandError, match=cause):
            run("load_exchange_rates", tmp_path, content)

        assert not ExchangeRate.objects.exists()
