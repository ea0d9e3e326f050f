from django.urls import include, path

from bookings.web.views import (
    airline_credits,
    amendments,
    approval,
    demo,
    documents,
    home,
    inbox,
    planning,
    trip,
)

app_name = "bookings"
urlpatterns = [
    path("", home.my_trips, name="trips"),
    path("trips/new/", planning.plan_trip, name="plan"),
    path("trips/<uuid:booking_id>/", trip.show, name="trip"),
    path("trips/<uuid:booking_id>/changes/", trip.changes, name="changes"),
    path("trips/<uuid:booking_id>/messages/", trip.send_message, name="message"),
    path("trips/<uuid:booking_id>/selection/", trip.select_options, name="select"),
    path("trips/<uuid:booking_id>/confirmation/", trip.confirm_quote, name="confirm"),
    path("trips/<uuid:booking_id>/travelers/", trip.name_travelers, name="travelers"),
    path(
        "trips/<uuid:booking_id>/cancellation-quote/",
        amendments.quote_cancellation,
        name="quote_cancellation",
    ),
    path("trips/<uuid:booking_id>/cancellation/", amendments.confirm_cancellation, name="cancel"),
    path("trips/<uuid:booking_id>/desk-request/", amendments.ask_desk, name="ask_desk"),
    path("trips/<uuid:booking_id>/keep/", amendments.keep_trip, name="keep"),
    path("trips/<uuid:booking_id>/parts/<int:pk>/change/", amendments.change_part, name="change"),
    path("trips/<uuid:booking_id>/receipt/", documents.receipt, name="receipt"),
    path("trips/<uuid:booking_id>/trip.ics", documents.calendar, name="calendar"),
    path("trips/<uuid:booking_id>/edit/", planning.plan_trip, name="edit"),
    path("trips/<uuid:booking_id>/approval/", approval.review, name="approval"),
    path("credits/", airline_credits.show, name="credits"),
    path("credits/<int:pk>/mark/", airline_credits.mark, name="mark_credit"),
    path("approvals/", inbox.show, name="inbox"),
    path("approvals/absences/<int:pk>/end/", inbox.end_absence, name="end_absence"),
    path("places/", planning.places, name="places"),
    path("profile/", include("bookings.web.profile_urls")),
    path("demo/sign-in/", demo.sign_in, name="demo_sign_in"),
    path("demo/mailbox/", demo.mailbox, name="mailbox"),
    path("demo/mailbox/<int:pk>/trip.ics", demo.attachment, name="attachment"),
    path("demo/trips/<uuid:booking_id>/parts/<int:pk>/disruption/", demo.disrupt, name="disrupt"),
    path("demo/trips/<uuid:booking_id>/failure/", demo.arm_failure, name="arm_failure"),
]
