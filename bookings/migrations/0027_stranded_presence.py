from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bookings", "0026_presence_countries")]

    operations = [
        migrations.AlterField(
            model_name="presencefact",
            name="basis",
            field=models.CharField(
                choices=[
                    ("flight", "Flying"),
                    ("room", "At a hotel"),
                    ("between", "Between flights"),
                    ("landed", "No flight onward"),
                    ("stranded", "No flight out"),
                ],
                max_length=8,
            ),
        ),
    ]
