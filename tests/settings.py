"""The production settings, aimed at the sandbox. DATABASE_URL and REDIS_URL still apply."""

import os
import tempfile
from urllib.parse import urlsplit

os.environ.update(
    SECRET_KEY="tests",
    COMPANY_NAME="Sample Company",
    TRAVEL_DESK_EMAIL="desk@example.com",
    SANDBOX_URL="http://127.0.0.1:0",  # No socket has this port. Tests connect in-process.
)
if redis_url := os.environ.get("REDIS_URL"):
    # Tests flush the cache, so each parallel process gets a Redis database of its own.
    number = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")) + 8
    os.environ["REDIS_URL"] = urlsplit(redis_url)._replace(path=f"/{number}").geturl()

from travelagent.settings import *  # noqa: F403
from travelagent.settings import DATABASES

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # On disk, since threads that share a database in memory do not lock as they really would.
    DATABASES["default"]["TEST"] = {"NAME": f"{tempfile.gettempdir()}/travelagent-{os.getpid()}"}
    # It is thrown away, so no commit needs to wait for the disk.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

OPENAI_MODEL = ""
STAFF_MFA = False
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
