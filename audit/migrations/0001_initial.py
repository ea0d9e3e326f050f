import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                ("number", models.PositiveIntegerField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
                ("size", models.PositiveIntegerField(verbose_name="chains")),
                ("root", models.CharField(max_length=64)),
                ("previous", models.CharField(max_length=64)),
                ("key", models.CharField(max_length=64)),
                ("signature", models.CharField(max_length=128)),
            ],
            options={
                "ordering": ["number"],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Chain",
            fields=[
                ("name", models.CharField(max_length=80, primary_key=True, serialize=False)),
                ("length", models.PositiveIntegerField(default=0, verbose_name="events")),
                (
                    "head",
                    models.CharField(
                        default="0000000000000000000000000000000000000000000000000000000000000000",
                        max_length=64,
                    ),
                ),
                ("is_sealed", models.BooleanField(default=True)),
                (
                    "opened_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, verbose_name="opened"
                    ),
                ),
                ("traveler_id", models.BigIntegerField(blank=True, null=True)),
                ("traveler_name", models.TextField(blank=True, verbose_name="traveler")),
                ("state", models.TextField(blank=True)),
                (
                    "references",
                    models.TextField(blank=True, help_text="The suppliers', one a line."),
                ),
                ("erased_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "verbose_name": "audit trail",
                "default_permissions": ["view"],
                "indexes": [
                    models.Index(
                        condition=models.Q(("is_sealed", False)), fields=["name"], name="unsealed"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seq", models.PositiveIntegerField()),
                ("type", models.CharField(max_length=80)),
                ("at", models.DateTimeField()),
                ("commitment", models.CharField(max_length=64)),
                ("hash", models.CharField(max_length=64)),
                ("content", models.TextField(blank=True)),
                ("salt", models.CharField(blank=True, max_length=32)),
                (
                    "chain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="audit.chain",
                    ),
                ),
            ],
            options={
                "ordering": ["chain_id", "seq"],
                "default_permissions": [],
                "constraints": [
                    models.UniqueConstraint(fields=("chain", "seq"), name="chains_never_fork")
                ],
            },
        ),
        migrations.CreateModel(
            name="Seal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seq", models.PositiveIntegerField()),
                ("head", models.CharField(max_length=64)),
                ("position", models.PositiveIntegerField()),
                ("path", models.JSONField()),
                (
                    "chain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seals",
                        to="audit.chain",
                    ),
                ),
                (
                    "checkpoint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seals",
                        to="audit.checkpoint",
                    ),
                ),
            ],
            options={
                "ordering": ["chain_id", "seq", "checkpoint_id"],
                "default_permissions": [],
                "indexes": [models.Index(fields=["chain", "seq"], name="seals_by_chain")],
            },
        ),
    ]
