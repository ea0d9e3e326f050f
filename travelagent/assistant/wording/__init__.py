"""A model's wording of what code has established, and the guard that it must pass."""

from travelagent.assistant.wording.brief import Brief, Task
from travelagent.assistant.wording.drafting import Draft, draft
from travelagent.assistant.wording.guard import objection

__all__ = ["Brief", "Draft", "Task", "draft", "objection"]
