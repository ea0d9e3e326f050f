"""Who gets past each route's guard, and who can change the company's rows through it."""

from tests.access.company import ANONYMOUS, LEAVER, ROLES

NOBODY = frozenset()
ANYONE = frozenset(ROLES)
SIGNED_IN = ANYONE - {ANONYMOUS, LEAVER}
TRAVELER, APPROVER = {"traveler"}, {"approver"}
MANAGER, COMPLIANCE, PRIVACY = {"travel_manager"}, {"compliance"}, {"privacy"}
STAFF = MANAGER | COMPLIANCE | PRIVACY
ACTORS = {"traveler", "arranger"}
TRIP_READERS = ACTORS | APPROVER | MANAGER | COMPLIANCE
PROFILE_READERS = ACTORS | MANAGER | PRIVACY

_GROUPS = [
    (
        (ANYONE, NOBODY),
        """api:schema api:docs audit:schema account_login account_logout account_inactive
        account_reset_password account_reset_password_done account_reset_password_from_key
        account_reset_password_from_key_done admin:logout""",
    ),
    (  # Each shows or makes only what is the visitor's own.
        (SIGNED_IN, NOBODY),
        """bookings:trips bookings:plan bookings:inbox bookings:places bookings:profile
        bookings:name_arranger bookings:new_guest bookings:own_data bookings:credits
        api:booking-list api:user-list policy:mine account_change_password
        mfa_index mfa_authenticate api_tokens bookings:find_travelers""",
    ),
    (  # These want the demo, a signature, a secret link, single sign-on or a fresh sign-in.
        (NOBODY, NOBODY),
        """bookings:demo_sign_in bookings:mailbox bookings:arm_failure bookings:attachment
        bookings:disrupt bookings:picture webhooks:duffel invitation account_set_password
        sso_start sso_again sso_callback account_reauthenticate mfa_activate_totp
        mfa_reauthenticate mfa_deactivate_totp mfa_view_recovery_codes mfa_generate_recovery_codes
        mfa_download_recovery_codes admin:autocomplete""",
    ),
    ((NOBODY, NOBODY), "admin:auth_user_password_change"),  # It is a superuser's.
    (
        (TRIP_READERS, NOBODY),
        """bookings:trip bookings:changes bookings:receipt bookings:calendar api:booking-detail
        api:booking-options api:booking-recommendation bookings:results""",
    ),
    (
        (ACTORS, ACTORS),
        """bookings:message bookings:select bookings:confirm api:booking-messages
        api:booking-selection api:booking-confirmation api:booking-cancellation
        api:booking-cancellation-quote api:booking-change api:booking-withdrawal
        bookings:quote_cancellation bookings:cancel bookings:ask_desk api:booking-desk-request
        bookings:remove_wish bookings:margins bookings:unused api:booking-remarks
        bookings:add api:booking-addition bookings:choose_credit
        bookings:ask_for_person api:booking-credit
        api:booking-dismissal bookings:keep bookings:extras bookings:change bookings:mark_credit""",
    ),
    # The party that is sent has the traveler's guest in it, for whom nobody else books.
    ((ACTORS, TRAVELER), "bookings:travelers"),
    ((TRIP_READERS, TRAVELER), "api:booking-travelers"),
    ((TRIP_READERS, NOBODY), "api:booking-extras"),  # With no option named, all of them get a 400.
    ((MANAGER | COMPLIANCE, NOBODY), "admin:bookings_booking_report"),
    ((ACTORS, NOBODY), "bookings:again bookings:stop_hotel bookings:edit bookings:profile_of"),
    ((TRIP_READERS, APPROVER), "bookings:approval"),
    ((APPROVER, APPROVER), "api:booking-approval"),
    ((TRAVELER, TRAVELER), "bookings:end_absence bookings:remove_guest revoke_api_token"),
    # The colleague has named the same arranger, and removes their own link.
    ((TRAVELER | {"colleague"},) * 2, "bookings:remove_arranger"),
    (
        (COMPLIANCE, NOBODY),
        "api:booking-audit admin:audit_download_range admin:audit_timeline admin:audit_download",
    ),
    (
        (STAFF, NOBODY),
        """admin:index admin:search admin:login admin:password_change admin:password_change_done
        admin:jsi18n admin:view_on_site admin:app_list""",
    ),
    (
        (MANAGER, NOBODY),
        """admin:policy_rule_publish admin:policy_version_restore
        admin:accounts_user_import_file admin:bookings_companycard_begin
        admin:bookings_companycard_return""",
    ),
    ((MANAGER, MANAGER), "admin:policy_rule_discard bookings:desk_act bookings:desk_note"),
    (
        (MANAGER, NOBODY),
        "bookings:desk_open_trip bookings:desk_record admin:bookings_booking_email",
    ),
    ((NOBODY, NOBODY), "bookings:desk_record_cancellation"),  # No part was booked elsewhere.
    # Unlike the admin's other forms, this one requires no field, so what is sent is saved.
    ((MANAGER | PRIVACY, MANAGER), "admin:accounts_user_change"),
]
_ROWS = {name: row for row, names in _GROUPS for name in names.split()}

# For each model in the admin: who reads it, who adds to it, and who deletes from it.
_MODELS = {
    "accounts.user": (MANAGER | PRIVACY, MANAGER, NOBODY),
    "accounts.travelergroup": (MANAGER | PRIVACY, MANAGER, MANAGER),
    "accounts.apitoken": (NOBODY, NOBODY, NOBODY),
    "audit.chain": (COMPLIANCE, NOBODY, NOBODY),
    "audit.checkpoint": (COMPLIANCE, NOBODY, NOBODY),
    "bookings.erasure": (COMPLIANCE | PRIVACY, NOBODY, PRIVACY),
    "bookings.legalhold": (COMPLIANCE | PRIVACY, PRIVACY, PRIVACY),
    **dict.fromkeys(
        (
            "bookings.absence",
            "bookings.faqentry",
            "bookings.negotiatedfare",
            "bookings.office",
            "policy.exchangerate",
            "policy.farefamily",
            "policy.rule",
        ),
        (MANAGER | COMPLIANCE, MANAGER, MANAGER),
    ),
    **dict.fromkeys(
        (
            "bookings.airlinecredit",
            "bookings.booking",
            "bookings.case",
            "bookings.companycard",
            "policy.settings",
            "policy.version",
        ),
        (MANAGER | COMPLIANCE, NOBODY, NOBODY),
    ),
}


def row_for(route):
    model = route.model and _MODELS.get(route.model._meta.label_lower)
    if route.name in _ROWS or not model:
        return _ROWS.get(route.name)
    readers, adders, deleters = model
    by_view = dict.fromkeys(("changelist", "change", "history"), (readers, NOBODY))
    by_view |= {"add": (adders, NOBODY), "delete": (deleters, deleters)}
    return by_view.get(route.name.rpartition("_")[2])
