"""The company, its language model, and what it keeps."""

from travelagent.settings.environment import env, seconds

COMPANY_NAME = env.str("COMPANY_NAME", "your company")
COMPANY_COUNTRY = env.str("COMPANY_COUNTRY", "US")
COMPANY_CURRENCY = env.str("COMPANY_CURRENCY", "USD")
TRAVEL_DESK_EMAIL = env.str("TRAVEL_DESK_EMAIL", "")
TRAVEL_DESK_PHONE = env.str("TRAVEL_DESK_PHONE", "")
AI_PROVIDER = env.str("AI_PROVIDER", COMPANY_NAME)
AI_DEPLOYER = env.str("AI_DEPLOYER", COMPANY_NAME)
# A request that was never booked is closed after this many days with no message. 0 keeps it open.
DRAFT_DAYS = env.int("DRAFT_DAYS", 14)

# The language model

OPENAI_MODEL = env.str("OPENAI_MODEL", "")
OPENAI_API_KEY = env.str("OPENAI_API_KEY", "")
OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", "")
MODEL_REASONING_EFFORT = env.str("MODEL_REASONING_EFFORT", "")
MODEL_TIMEOUT = seconds("MODEL_TIMEOUT", 15)
MODEL_CALLS_PER_BOOKING = env.int("MODEL_CALLS_PER_BOOKING", 30)

# Audit

# Left empty, a key is created in DATA_DIR. Every process that seals or exports needs the same one.
AUDIT_KEY_FILE = env.str("AUDIT_KEY_FILE", "")
# Where checkpoints are copied, out of the database's reach. Left empty, a folder in DATA_DIR.
AUDIT_CHECKPOINT_DIR = env.str("AUDIT_CHECKPOINT_DIR", "")
AUDIT_SEAL_INTERVAL = seconds("AUDIT_SEAL_INTERVAL", 60)

# Privacy

# The first encrypts travel documents, and any may decrypt. Left empty, one comes from SECRET_KEY.
DOCUMENT_KEYS = env.str("DOCUMENT_KEYS", "").replace(",", " ").split()

# 0 keeps them for ever. A booking's days count from its last event.
RETAIN_BOOKINGS_DAYS = env.int("RETAIN_BOOKINGS_DAYS", 730)
RETAIN_SEARCH_RESULTS_DAYS = env.int("RETAIN_SEARCH_RESULTS_DAYS", 90)
RETAIN_EMAILS_DAYS = env.int("RETAIN_EMAILS_DAYS", 90)
