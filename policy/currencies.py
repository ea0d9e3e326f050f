from babel.numbers import is_currency
from django.core.exceptions import ValidationError


def validate_currency(code: str) -> None:
    if not is_currency(code):
        raise ValidationError(f"{code} is not a currency code, such as USD.")
