"""Mail goes without beat, a bad mail server holds nothing else up, and unsent mail shows."""

import math
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest import mock

import pytest
from django.core import mail
from django.db import connection, transaction

from bookings import tasks
from bookings.messaging import outbox
from bookings.models import Notice
from bookings.operations import hold
from tests import servers
from tests.operations.certificates import write_certificate
from travelagent.celery import app

HEARTBEAT = "travelagent_beat_heartbeat_age_seconds"


def queue(count=1):
    for number in range(count):
        to = f"person{number}@example.com"
        outbox.queue(None, to=to, subject="News", body="Text", link=None, link_label="")


@pytest.fixture
def admin_page(small_world, client):
    client.force_login(small_world.people["travel_manager"])
    return lambda: client.get("/admin/bookings/case/").text


@pytest.fixture
def tls(mail_server, settings, tmp_path, monkeypatch):
    certificate, key = write_certificate(tmp_path)
    mail_server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    mail_server.tls.load_cert_chain(certificate, key)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    settings.EMAIL_HOST = "localhost"

    def use(setting):
        setattr(settings, setting, True)
        mail_server.starts_with_tls = setting == "EMAIL_USE_SSL"

    return use


def test_a_commit_wakes_one_sender_and_a_rollback_none(db, django_capture_on_commit_callbacks):
    with mock.patch.object(app, "send_task") as send_task:
        with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
            queue()
            transaction.set_rollback(True)
        assert not send_task.called
        with django_capture_on_commit_callbacks(execute=True):
            queue(60)

    [(task, _)] = [call.args for call in send_task.call_args_list]
    app.tasks[task]()
    assert len(mail.outbox) == 60


@pytest.mark.parametrize(
    ("stage", "security"),
    [("greeting", None), ("DATA", None), ("MAIL", "EMAIL_USE_TLS"), ("RCPT", "EMAIL_USE_SSL")],
)
def test_an_answer_that_never_ends_is_cut_off_and_the_mail_goes_later(
    db, mail_server, tls, settings, time_machine, stage, security
):
    if security:
        tls(security)
    mail_server.trickles_at, settings.EMAIL_TIMEOUT = stage, 0.2
    queue()
    tasks.deliver_mail()
    servers.wait_for(lambda: mail_server.hang_ups == mail_server.connections, "the hang-up")
    assert (mail_server.accepted, Notice.objects.get().failure) == ([], "TimeoutError")

    mail_server.trickles_at, settings.EMAIL_TIMEOUT = None, 20
    time_machine.move_to(Notice.objects.get().due_at)
    tasks.deliver_mail()
    assert mail_server.accepted == ["person0@example.com"]


@pytest.mark.parametrize("security", ["EMAIL_USE_TLS", "EMAIL_USE_SSL"])
def test_a_mail_server_with_anothers_certificate_gets_nothing(
    db, mail_server, tls, settings, security
):
    tls(security)
    settings.EMAIL_HOST = servers.HOST
    queue()
    tasks.deliver_mail()
    assert Notice.objects.get().failure == "SSLCertVerificationError"


def test_mail_that_was_accepted_is_sent_though_the_goodbye_never_ends(db, mail_server, settings):
    mail_server.trickles_at, settings.EMAIL_TIMEOUT = "QUIT", 1
    queue()
    tasks.deliver_mail()
    assert (len(mail_server.accepted), Notice.objects.get().due_at) == (1, None)


@pytest.mark.parametrize(("worker_threads", "senders"), [(100, 4), (4, 1)])
def test_a_silent_server_keeps_only_a_few_threads_waiting(
    transactional_db, mail_server, monkeypatch, worker_threads, senders
):
    def work():
        tasks.deliver_mail()
        connection.close()

    monkeypatch.setitem(app.conf, "worker_concurrency", worker_threads)
    mail_server.speaking.clear()
    queue(12)
    workers = [threading.Thread(target=work) for _ in range(8)]
    for worker in workers:
        worker.start()

    def waiting():
        return sum(worker.is_alive() for worker in workers)

    servers.wait_for(lambda: waiting() == mail_server.connections == senders, "the others", 15)
    mail_server.speaking.set()
    servers.wait_for(lambda: not waiting(), "the senders")
    assert len(mail_server.accepted) == len(set(mail_server.accepted)) == 12


def test_mail_sent_from_web_threads_is_turned_away_once_four_are_waiting(mail_server):
    def send():
        mail.send_mail("Reset your password", "Link", None, ["person@example.com"])

    mail_server.speaking.clear()
    with ThreadPoolExecutor(4) as threads:
        waiting = [threads.submit(send) for _ in range(4)]
        servers.wait_for(lambda: mail_server.connections == 4, "four connections")
        with pytest.raises(OSError, match="Every connection"):
            send()
        mail_server.speaking.set()
    assert [future.exception() for future in waiting] == [None] * 4


def test_unsent_mail_is_counted_and_shown_until_it_goes(
    small_world, mail_server, scrape, admin_page
):
    queue(2)
    assert "not been sent" not in admin_page()
    small_world.clock.shift(timedelta(seconds=90))
    assert "2 e-mails have not been sent. Check the conversation worker" in admin_page()

    mail_server.refused = {"person1@example.com"}
    tasks.deliver_mail()
    assert "1 e-mail has not been sent. The newest to fail got SMTPRecipientsRefused 550" in (
        admin_page()
    )
    assert scrape("travelagent_unsent_emails") == 1
    assert scrape("travelagent_oldest_unsent_email_seconds") == 90

    mail_server.refused = set()
    small_world.clock.shift(timedelta(minutes=1))
    tasks.deliver_mail()
    assert scrape("travelagent_unsent_emails") == 0
    assert "not been sent" not in admin_page()


def test_a_stopped_beat_shows_in_the_metrics_and_the_admin(small_world, scrape, admin_page):
    assert scrape(HEARTBEAT) == math.inf
    assert "Timers are not running" in admin_page()

    tasks.sweep()
    assert scrape(HEARTBEAT) == 0
    assert "Timers are not running" not in admin_page()

    small_world.clock.shift(timedelta(seconds=61))
    assert scrape(HEARTBEAT) == 61
    assert "Timers are not running" in admin_page()
    hold.place()
    assert "held back after a restore" in admin_page()


def test_without_redis_the_admin_opens_and_says_that_timers_have_stopped(admin_page, break_redis):
    tasks.sweep()
    break_redis()
    assert "Timers are not running" in admin_page()
