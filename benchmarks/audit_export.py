"""Time and memory to export a date range and to verify it, at two sizes.

    .venv/bin/python benchmarks/audit_export.py [SMALL LARGE]

The bookings are copies of one 30-event sample, in a throwaway SQLite database. Each phase is a
process of its own, so that its peak memory is its own. The ratio leaves out starting up.
"""

import os
import subprocess
import sys
import tempfile
import time
from datetime import date
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BOOKINGS_PER_CHECKPOINT = 100


def record_bookings(total: int) -> None:
    from django.core.management import call_command
    from django.db import transaction

    from audit.models import Chain
    from audit.sealing import seal_all
    from tests.audit.samples import publish_policy, record_booking
    from travelagent.accounts.models import User

    call_command("migrate", verbosity=0)
    traveler, is_first_run = User.objects.get_or_create(email="traveler@example.com")
    if is_first_run:
        publish_policy()
    while missing := total - Chain.objects.bookings().count():
        with transaction.atomic():
            for _ in range(min(missing, BOOKINGS_PER_CHECKPOINT)):
                record_booking(traveler)
        seal_all()


def export_bookings(path: Path) -> None:
    from audit.export import export_range
    from travelagent.accounts.models import User

    officer, _ = User.objects.get_or_create(email="compliance@example.com")
    with path.open("wb") as file:
        file.writelines(export_range(date.min, date.max, by=officer))


def measure(label: str, *arguments: str | Path) -> float:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], cwd=ROOT, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed.")
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(f"{label:<16}{wall:8.1f} s{cpu:8.1f} s of CPU{megabytes:6.0f} MB at peak", flush=True)
    return cpu


def compare(small: int = 1_000, large: int = 10_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file, checkpoints = Path(folder, "range.jsonl"), Path(folder, "checkpoints")
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "travelagent.settings")
        os.environ.update(
            SECRET_KEY="benchmark",
            DATA_DIR=folder,
            DATABASE_URL=f"sqlite:///{folder}/audit.sqlite3",
            AUDIT_KEY_FILE="",
            AUDIT_CHECKPOINT_DIR=str(checkpoints),
        )
        verify = ["manage.py", "verify_audit", str(file), "--checkpoints", str(checkpoints)]
        measure("warm the disk", __file__, "start")
        starting, seconds = measure("start up", __file__, "start"), []
        for count in (small, large):
            measure(f"record {count:,}", __file__, "record", str(count))
            exporting = measure(f"export {count:,}", __file__, "export", file)
            seconds.append(exporting + measure(f"verify {count:,}", *verify) - 2 * starting)
            print(f"{'file':<16}{file.stat().st_size / 1e6:8.0f} MB", flush=True)
    print(
        f"{large / small:.0f} times the bookings took {seconds[1] / seconds[0]:.1f} times the CPU."
    )


def start_django() -> None:
    import django

    sys.path.insert(0, str(ROOT))
    django.setup()


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["record", count]:
            start_django()
            record_bookings(int(count))
        case ["export", path]:
            start_django()
            export_bookings(Path(path))
        case ["start"]:
            start_django()
        case sizes:
            compare(*map(int, sizes))
