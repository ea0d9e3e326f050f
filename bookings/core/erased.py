"""The addresses that erased people's accounts are left with."""

NO_DOMAIN = "erased.invalid"
"""RFC 2606 reserves .invalid, so mail to it reaches nobody."""
NOBODY = f"nobody@{NO_DOMAIN}"
