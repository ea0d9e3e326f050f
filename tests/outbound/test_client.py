"""The client that every outbound call goes through, against peers that are slow or say too much."""

import gzip
import socket
import ssl
import threading
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.slow_server import OK, PAUSE, TRICKLES, serving, trickling
from travelagent.outbound import deadlines
from travelagent.outbound.client import BoundedClient, ReplyTooLargeError

LIMIT = 10_000


def client(timeout=0.2, **options):
    options = {"verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), "trust_env": False} | options
    return BoundedClient(timeout=timeout, max_reply_bytes=LIMIT, **options)


def reply(body, headers=b""):
    return OK + headers + b"Content-Length: %d\r\n\r\n" % len(body) + body


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    """A server's context for localhost, and a client's that trusts it."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=localhost"), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path_factory.mktemp("tls") / "localhost.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(path)
    return server, ssl.create_default_context(cafile=path)


def test_a_trickle_over_tls_is_hung_up_on_and_leaves_no_thread(tls):
    before = set(threading.enumerate())
    with trickling(*TRICKLES["headers"], tls=tls[0]) as peer, client(0.5, verify=tls[1]) as caller:
        with pytest.raises(httpx.ReadTimeout):
            caller.get(f"https://localhost:{peer.port}")
        assert peer.was_hung_up_on()
    assert set(threading.enumerate()) <= before


def test_a_certificate_that_nobody_vouches_for_is_refused(tls):
    with trickling(reply(b"{}"), tls=tls[0]) as peer, client(5) as caller:
        with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
            caller.get(f"https://localhost:{peer.port}")
        assert peer.was_hung_up_on()


def test_a_handshake_that_trickles_is_hung_up_on():
    with trickling(b"\x16\x03\x03\x3f\xff", b"\0") as peer, client() as caller:
        with pytest.raises(httpx.ConnectTimeout):
            caller.get(f"https://127.0.0.1:{peer.port}")
        assert peer.was_hung_up_on()


def test_an_upload_that_is_read_slowly_is_given_up():
    received = []

    def sip(connection):
        while chunk := connection.recv(2**19):
            received.append(len(chunk))
            threading.Event().wait(PAUSE)

    with serving(sip) as peer, client() as caller, pytest.raises(httpx.WriteTimeout):
        caller.post(peer.url, content=bytes(2**26))
    assert sum(received) < 2**26


def test_a_proxy_from_the_environment_that_trickles_is_hung_up_on(monkeypatch):
    with trickling(*TRICKLES["headers"]) as proxy:
        monkeypatch.setenv("https_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        with client(trust_env=True) as caller, pytest.raises(httpx.ReadTimeout):
            caller.get(f"https://127.0.0.1:{proxy.port}")
        assert proxy.was_hung_up_on()


def test_a_name_that_is_never_resolved_is_given_up(monkeypatch):
    given_up = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **kwargs: given_up.wait(10) and [])
    with client() as caller, pytest.raises(httpx.ConnectTimeout):
        caller.get("http://supplier.invalid")
    given_up.set()


def test_redirects_share_one_deadline():
    def redirect(connection):
        while connection.recv(65536):
            threading.Event().wait(0.05)
            connection.sendall(b"HTTP/1.1 307 Again\r\nLocation: /\r\nContent-Length: 0\r\n\r\n")

    with serving(redirect) as peer, client() as caller, pytest.raises(httpx.TimeoutException):
        caller.get(peer.url, follow_redirects=True)


def test_a_connection_is_reused_after_the_deadline_of_its_first_call():
    def answer(connection):
        while connection.recv(65536):
            connection.sendall(reply(b"{}"))

    with serving(answer) as peer, client(5) as caller:
        with deadlines.within(0.5):
            caller.get(peer.url)
            threading.Event().wait(deadlines.seconds_left())
        assert (caller.get(peer.url).json(), peer.connections) == ({}, 1)


def test_a_zipped_reply_is_unzipped_up_to_the_limit():
    zipped = reply(gzip.compress(b" " * LIMIT), b"Content-Encoding: gzip\r\n")
    with trickling(zipped) as peer, client(5) as caller:
        assert caller.get(peer.url).content == b" " * LIMIT


@pytest.mark.parametrize(
    "answer",
    [reply(bytes(LIMIT + 1)), reply(gzip.compress(bytes(2**20)), b"Content-Encoding: gzip\r\n")],
    ids=["as sent", "unzipped"],
)
def test_a_reply_over_the_limit_is_refused(answer):
    with trickling(answer) as peer, client(5) as caller, pytest.raises(ReplyTooLargeError):
        caller.get(peer.url)
