"""A notice about a trip that cannot be delivered becomes the travel desk's work."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from unittest import mock

import pytest

from bookings import tasks
from bookings.cases.lifecycle import open_case
from bookings.core.states import CaseKind
from bookings.messaging import outbox
from bookings.models import Case, Notice
from tests.releases import saved
from travelagent.celery import app

UNSENT, ABANDONED = "travelagent_unsent_emails", "travelagent_abandoned_emails"


@pytest.fixture
def trip(small_world, mail_server):
    """Confirmed, while the mail server refuses every address."""
    people = small_world.people.values()
    mail_server.refused = {"desk@example.com", *(person.email for person in people)}
    return small_world.book(room=None)


@pytest.fixture
def desk(small_world, client):
    def open_page(**form):
        client.force_login(small_world.people["travel_manager"])
        url = f"/admin/bookings/case/{Case.objects.latest('pk').pk}/change/"
        return (client.post(url, form, follow=True) if form else client.get(url)).text

    return open_page


def keep_trying(world, minutes):
    """Be beat and the mail's worker, with a sweep after each of these waits."""
    for wait in minutes:
        world.clock.shift(timedelta(minutes=wait))
        with mock.patch.object(app, "send_task") as send_task:
            tasks.sweep()
        if any(call.args[0] == tasks.deliver_mail.name for call in send_task.call_args_list):
            tasks.deliver_mail()


def give_up(world):
    keep_trying(world, [0, *(2**attempt for attempt in range(12)), 2000])


def test_a_case_opens_after_twenty_minutes_and_closes_when_the_mail_goes(
    small_world, trip, mail_server, desk
):
    traveler = small_world.people["traveler"].email
    keep_trying(small_world, [0, 1, 2, 4, 8])
    assert trip["open_cases"] == 0

    keep_trying(small_world, [5])
    assert (trip["state"], trip["open_cases"]) == ("confirmed", 1)
    for shown in (traveler, "Chicago to San Francisco: confirmed", "SMTPRecipientsRefused 550"):
        assert shown in desk()

    mail_server.refused.remove(traveler)
    keep_trying(small_world, [11])
    assert (mail_server.accepted, trip["open_cases"]) == ([traveler], 0)


@pytest.mark.long
def test_a_trip_gets_one_case_which_the_desk_can_retry(
    small_world, trip, mail_server, desk, scrape
):
    keep_trying(small_world, [0, 20])
    trip.cancel()
    give_up(small_world)
    assert [case.unsent_notices.count() for case in Case.objects.all()] == [2]
    assert scrape(ABANDONED) == scrape(UNSENT) == Notice.objects.count() == 4

    mail_server.refused = set()
    desk(action="retry")
    keep_trying(small_world, [0])
    assert mail_server.accepted == [small_world.people["traveler"].email] * 2
    assert (trip["open_cases"], scrape(UNSENT)) == (0, 0)


@pytest.mark.long
def test_a_case_that_the_desk_closed_stays_closed(small_world, trip, desk, scrape):
    give_up(small_world)
    assert "3 e-mails have not been sent" in desk()

    desk(action="accept", text="Told them by phone.")
    give_up(small_world)
    assert "not been sent" not in desk()
    assert (Case.objects.count(), trip["open_cases"], scrape(UNSENT)) == (1, 0, 0)


@pytest.mark.long
def test_mail_about_a_case_or_about_no_trip_is_counted_and_opens_no_case(
    small_world, trip, mail_server, scrape
):
    mail_server.refused.remove(small_world.people["traveler"].email)
    open_case(trip.row, CaseKind.STALLED)
    outbox.queue(None, to="desk@example.com", subject="News", body="", link=None, link_label="")
    give_up(small_world)
    assert (Case.objects.filter(kind=CaseKind.UNSENT).count(), scrape(ABANDONED)) == (0, 3)


@pytest.mark.long
def test_after_an_upgrade_waiting_mail_goes_and_dropped_mail_gets_a_case(tmp_path, mail_server):
    saved.unpack_database(saved.HERE / "0.1.0", tmp_path)
    with closing(sqlite3.connect(tmp_path / "travelagent.sqlite3", isolation_level=None)) as data:
        unsend = "UPDATE bookings_notice SET sent_at = NULL, attempts = ?, due_at = ? WHERE "
        data.execute(f"{unsend} subject LIKE '%not booked'", (3, "2020-01-01 00:00:00"))
        data.execute(f"{unsend} subject LIKE '%times have changed'", (12, None))
        data.execute(f"{unsend} subject LIKE 'Case 1:%'", (12, None))
        environment = {
            "PATH": os.environ["PATH"],
            "DATA_DIR": str(tmp_path),
            "SECRET_KEY": "tests",
            "EMAIL_URL": f"smtp://127.0.0.1:{mail_server.port}",
        }
        script = (
            "from django.core.management import call_command; call_command('migrate');"
            "from bookings import tasks; tasks.deliver_mail()"
        )
        command = [sys.executable, saved.HERE.parent.parent / "manage.py", "shell", "-c", script]
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)

        reported = data.execute("SELECT subject FROM bookings_notice WHERE unsent_case_id")
        assert list(reported) == [("Chicago to San Francisco: your flight times have changed",)]
    assert len(mail_server.accepted) == 1
