"""The production settings, aimed at the sandbox. DATABASE_URL and REDIS_URL still apply."""

import os

os.environ.update(
    SECRET_KEY="tests",
    COMPANY_NAME="Sample Company",
    TRAVEL_DESK_EMAIL="desk@example.com",
    SANDBOX_URL="http://127.0.0.1:0",  # No socket has this port. Tests connect in-process.
)

from travelagent.settings import *  # noqa: F403

OPENAI_MODEL = ""
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
