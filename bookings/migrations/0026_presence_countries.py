import re
from typing import Any

from django.db import migrations, models


def fill_countries(apps: Any, schema_editor: Any) -> None:
    """A place reads "Denver, US", and a flight's "Denver, US → London, GB"."""
    facts = apps.get_model("bookings", "PresenceFact").objects.using(schema_editor.connection.alias)
    for place in list(facts.values_list("place", flat=True).distinct()):
        codes = re.findall(r", ([A-Z]{2})(?: →|$)", place.upper())
        facts.filter(place=place).update(countries=" ".join(sorted(set(codes))))


class Migration(migrations.Migration):
    dependencies = [
        ("bookings", "0025_desk_agents"),
    ]

    operations = [
        migrations.AddField(
            model_name="presencefact",
            name="countries",
            field=models.TextField(default="", help_text="The code of each that they may be in."),
        ),
        migrations.RunPython(fill_countries, migrations.RunPython.noop),
    ]
