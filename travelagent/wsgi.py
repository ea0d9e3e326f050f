"""The WSGI application of production. Under any server, it refuses unsafe settings."""

import os

from django.core.wsgi import get_wsgi_application

from travelagent.production import refuse_unsafe_start
from travelagent.startup import announce_start

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "travelagent.settings")

application = get_wsgi_application()
refuse_unsafe_start()
announce_start()
