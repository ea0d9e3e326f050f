import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("policy", "0003_first_version"),
    ]

    operations = [
        migrations.AddField(
            model_name="settings",
            name="allowance",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                help_text="In the company’s currency. Up to this much, a way on is booked without waiting for approval, and the approver is told afterwards. Left empty, it waits like any trip.",
                max_digits=12,
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="allowance for a stranded traveler",
            ),
        ),
    ]
