"""The notice that comes before the first reply on every channel."""

from django.conf import settings

# Raise this whenever the wording changes: each booking records the version that it showed.
NOTICE_VERSION = "1"
NOTICE_LANGUAGE = "en"


def notice_text() -> str:
    deployer = settings.AI_DEPLOYER.rstrip(".")
    return f"You are talking to an AI system, not a person. It acts for {deployer}."
