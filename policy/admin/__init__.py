from policy.admin import reference, rules, versions

__all__ = ["reference", "rules", "versions"]
