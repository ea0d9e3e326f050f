"""SQLite has one writer at a time, so these races exist on PostgreSQL alone."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.db import IntegrityError, connection, transaction

from audit.adoption import adopted_key, current_signer
from audit.evidence.hashing import GENESIS, hash_checkpoint
from audit.evidence.signatures import Signer
from audit.evidence.verifier import verify
from audit.export import export_chain
from audit.keys import AuditKeyError
from audit.log import erase, record
from audit.models import Chain, ChainQuerySet, Checkpoint, Seal
from audit.sealing import seal_all
from tests.audit.samples import publish_policy

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="Set DATABASE_URL to PostgreSQL."),
]


def on_own_connection(work):
    try:
        return work()
    finally:
        connection.close()


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(on_own_connection, jobs))


def append(chain, times=1):
    for _ in range(times):
        with transaction.atomic():
            record(chain, "test", {"policy_version": 1})


@contextmanager
def append_left_open(chain):
    appended, release = threading.Event(), threading.Event()

    @transaction.atomic
    def hold():
        record(chain, "test", {})
        appended.set()
        assert release.wait(10), "Something waited for this transaction."

    with ThreadPoolExecutor(1) as pool:
        holder = pool.submit(on_own_connection, hold)
        assert appended.wait(10)
        yield
        release.set()
        holder.result()


def test_concurrent_appends_to_a_new_chain_form_one_unbroken_chain(officer):
    together(*[partial(append, "booking:1", 10)] * 6)

    assert verify([export_chain("booking:1", by=officer)]).events == 60


def test_without_the_lock_two_appends_would_collide(monkeypatch):
    append("booking:1")
    both_have_read, advance = threading.Barrier(2, timeout=10), Chain.from_db

    def read_then_wait(*args, **kwargs):
        both_have_read.wait()
        return advance(*args, **kwargs)

    monkeypatch.setattr(ChainQuerySet, "select_for_update", lambda self, **options: self)
    monkeypatch.setattr(Chain, "from_db", read_then_wait)

    with pytest.raises(IntegrityError, match="chains_never_fork"):
        together(*[partial(append, "booking:1")] * 2)


def test_an_open_append_delays_neither_other_chains_nor_the_sealer_and_is_sealed_later():
    append("booking:slow")
    with append_left_open("booking:slow"):
        append("booking:quick")
        seal_all()
    seal_all()

    assert list(Seal.objects.values_list("chain", "seq", "checkpoint")) == [
        ("booking:quick", 1, 1),
        ("booking:slow", 2, 2),
    ]


def test_appends_erasures_sealers_and_downloads_can_all_run_at_once(officer):
    publish_policy()
    chains = ["booking:1", "booking:2", "policy"]
    for chain in chains:
        append(chain)
    export_chain("policy", by=officer)

    def repeat(work):
        return lambda: [work() for _ in range(8)]

    def download(chain):
        verify([export_chain(chain, by=officer)])

    together(
        *(partial(append, chain, 20) for chain in [*chains, "booking:3", "booking:4"]),
        *(repeat(partial(download, chain)) for chain in chains),
        repeat(partial(erase, "booking:2", reason="retention")),
        repeat(seal_all),
        repeat(seal_all),
    )

    checkpoints = [checkpoint.as_json() for checkpoint in Checkpoint.objects.all()]
    links = [GENESIS, *map(hash_checkpoint, checkpoints[:-1])]
    assert [checkpoint["previous"] for checkpoint in checkpoints] == links


def test_of_hosts_that_start_together_with_keys_of_their_own_one_may_sign(monkeypatch):
    host, all_started = threading.local(), threading.Barrier(4)
    monkeypatch.setattr("audit.keys.read_signer", lambda: host.signer)
    monkeypatch.setattr("audit.keys.create_if_missing", lambda: all_started.wait(10))

    def start():
        host.signer = Signer(Ed25519PrivateKey.generate())
        with suppress(AuditKeyError):
            return current_signer().key

    assert [key for key in together(*[start] * 4) if key] == [adopted_key()]
