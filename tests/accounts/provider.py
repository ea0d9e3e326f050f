"""An OpenID Connect provider on loopback. It insists on PKCE and on the client's secret."""

import hashlib
import json
import secrets
import threading
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit

import jwt
import requests
from cryptography.hazmat.primitives.asymmetric import rsa
from werkzeug import Request, Response
from werkzeug.serving import make_server
from werkzeug.utils import redirect

CLIENT_ID, CLIENT_SECRET = "travelagent", "the client's secret"
CALLBACK = "http://127.0.0.1:8000/accounts/sso/callback/"


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class Provider:
    def __init__(self):
        self.key = new_key()
        self.forget()

    def forget(self):
        self.claims, self.id_token_only, self.userinfo_only = {}, {}, {}
        self.signing_key, self.broken, self.denies = self.key, None, False
        self.asked, self._grants = {}, {}
        self.states_auth_time = True

    def authorize(self, visitor, *, start="/accounts/sso/", **claims):
        """Follow the redirect here as a browser would, and return the way back."""
        self.claims = {"sub": "1001", **claims}
        there = visitor.client.get(start)["Location"]
        back = urlsplit(requests.get(there, allow_redirects=False).headers["Location"])
        return f"{back.path}?{back.query}"

    def sign_in(self, visitor, email, **options):
        return visitor.open(self.authorize(visitor, email=email, email_verified=True, **options))

    @Request.application
    def __call__(self, request):
        name = request.path.rpartition("/")[2].replace("-", "_")
        if name == self.broken:
            return Response("Down for maintenance", 503)
        answer = getattr(self, f"_{name}")(request)
        return _json(answer) if isinstance(answer, dict) else answer

    def _openid_configuration(self, request):
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.issuer}/authorize",
            "token_endpoint": f"{self.issuer}/token",
            "userinfo_endpoint": f"{self.issuer}/userinfo",
            "jwks_uri": f"{self.issuer}/keys",
            "response_types_supported": ["code"],
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["RS256"],
            "token_endpoint_auth_methods_supported": ["client_secret_post"],
        }

    def _keys(self, request):
        key = jwt.algorithms.RSAAlgorithm.to_jwk(self.key.public_key(), as_dict=True)
        return {"keys": [key | {"kid": "1", "alg": "RS256", "use": "sig"}]}

    def _authorize(self, request):
        self.asked = asked = request.args.to_dict()
        expected = {"client_id": CLIENT_ID, "redirect_uri": CALLBACK, "response_type": "code"}
        if not (expected | {"code_challenge_method": "S256"}).items() <= asked.items():
            return _json({"error": "invalid_request"}, 400)
        code = secrets.token_urlsafe()
        self._grants[code] = asked["code_challenge"]
        result = {"error": "access_denied"} if self.denies else {"code": code}
        return redirect(f"{CALLBACK}?{urlencode(result | {'state': asked['state']})}")

    def _token(self, request):
        form = request.form
        if (form.get("client_id"), form.get("client_secret")) != (CLIENT_ID, CLIENT_SECRET):
            return _json({"error": "invalid_client"}, 401)
        digest = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
        challenge = urlsafe_b64encode(digest).decode().rstrip("=")
        if (self._grants.pop(form["code"], None), form["redirect_uri"]) != (challenge, CALLBACK):
            return _json({"error": "invalid_grant"}, 400)
        now, self._access_token = int(time.time()), secrets.token_urlsafe()
        claims = {"iss": self.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 300}
        if self.states_auth_time and "max_age" in self.asked:
            claims["auth_time"] = now
        claims |= self.claims | self.id_token_only
        return {
            "access_token": self._access_token,
            "token_type": "Bearer",
            "id_token": jwt.encode(claims, self.signing_key, "RS256", {"kid": "1"}),
        }

    def _userinfo(self, request):
        if request.headers["Authorization"] != f"Bearer {self._access_token}":
            return _json({"error": "invalid_token"}, 401)
        return self.claims | self.userinfo_only


@contextmanager
def serving():
    provider = Provider()
    server = make_server("127.0.0.1", 0, provider)
    provider.issuer = f"http://127.0.0.1:{server.port}"
    thread = threading.Thread(target=server.serve_forever)
    thread.start()
    try:
        yield provider
    finally:
        server.shutdown()
        thread.join()


def _json(body, status=200):
    return Response(json.dumps(body), status, content_type="application/json")
