"""The database names the one key that may sign, so that no host signs with a key of its own."""

from django.db.models import Max
from django.utils.translation import gettext as _

from audit import keys
from audit.evidence.signatures import Signer
from audit.models import AdoptedKey


def adopted_key() -> str | None:
    return AdoptedKey.objects.values_list("key", flat=True).last()


def current_signer() -> Signer:
    """Raises AuditKeyError unless this host has the adopted key. The first key used is adopted."""
    adopted = adopted_key()
    if adopted is None:
        keys.create_if_missing()
        # Of several hosts that race here, one row is inserted and the others read it.
        first, _created = AdoptedKey.objects.get_or_create(
            number=1, defaults={"key": keys.read_signer().key}
        )
        adopted = first.key
    try:
        signer = keys.read_signer()
    except keys.AuditKeyError as error:
        raise _refusal(str(error), adopted) from error
    if signer.key != adopted:
        cause = _("%(file)s holds the audit key %(key)s, which this deployment has not adopted.")
        raise _refusal(cause % {"file": keys.key_file(), "key": signer.key}, adopted)
    return signer


def adopt(key: str) -> None:
    """Adopts a key. The caller must audit and seal the change in the same transaction."""
    last = AdoptedKey.objects.aggregate(last=Max("number", default=0))["last"]
    AdoptedKey.objects.create(number=last + 1, key=key)


def _refusal(cause: str, adopted: str) -> keys.AuditKeyError:
    remedy = _(
        "No checkpoint or export is signed here until the adopted key, %(key)s, is put in that "
        "file or named by AUDIT_KEY_FILE. If it is lost, run “travelagent audit_key --adopt”."
    )
    return keys.AuditKeyError(f"{cause} {remedy % {'key': adopted}}")
