"""What only TravelPlanner asks for: meals, sights, room types, house rules and ground transport.

It extends the planner, and nothing in the product imports it.
"""

from travelagent.planner.leisure.catalogue import Amenities, Home, LeisureCatalogue, Meal, Sight
from travelagent.planner.leisure.checker import check_leisure_plan
from travelagent.planner.leisure.constraints import Allows, Ban, Cuisine, Room, with_leisure_wishes
from travelagent.planner.leisure.model import TOO_FEW_VENUES, plan_leisure_trip
from travelagent.planner.leisure.plans import LeisurePlan, Outing, Slot

__all__ = [
    "TOO_FEW_VENUES",
    "Allows",
    "Amenities",
    "Ban",
    "Cuisine",
    "Home",
    "LeisureCatalogue",
    "LeisurePlan",
    "Meal",
    "Outing",
    "Room",
    "Sight",
    "Slot",
    "check_leisure_plan",
    "plan_leisure_trip",
    "with_leisure_wishes",
]
