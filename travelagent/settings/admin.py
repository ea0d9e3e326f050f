"""The admin's look, and its dashboard."""

from decimal import Decimal

from travelagent.settings.environment import env

# Prices of a million tokens, in the company's currency. Used only to estimate spend.
MODEL_INPUT_PRICE = Decimal(env.str("MODEL_INPUT_PRICE", "0"))
MODEL_OUTPUT_PRICE = Decimal(env.str("MODEL_OUTPUT_PRICE", "0"))

UNFOLD = {
    "SITE_TITLE": "travelagent",
    "SITE_HEADER": "travelagent",
    "SITE_SYMBOL": "flight",
    "DASHBOARD_CALLBACK": "bookings.admin.dashboard.add_dashboard",
    # The pages' accent, from lightest to darkest.
    "COLORS": {
        "primary": {
            "50": "#effaf7",
            "100": "#d7f2ec",
            "200": "#b0e4da",
            "300": "#7fd0c2",
            "400": "#4db5a6",
            "500": "#1f8f82",
            "600": "#0f6b62",
            "700": "#0e5851",
            "800": "#0f4742",
            "900": "#0f3b37",
            "950": "#062220",
        },
    },
}
