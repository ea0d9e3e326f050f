from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from travelagent.startup import sample_company_loaded


class PolicyConfig(AppConfig):
    name = "policy"
    verbose_name = _("Travel policy")

    def ready(self) -> None:
        from policy import sample

        sample_company_loaded.connect(lambda **_: sample.load_sample_policy(), weak=False)
