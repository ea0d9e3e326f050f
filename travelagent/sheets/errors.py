_SHOWN_PROBLEMS = 50


class UnreadableFileError(ValueError):
    """Nothing was imported. Each problem names its row, where it has one."""

    def __init__(self, *problems: str) -> None:
        self.problems = list(problems[:_SHOWN_PROBLEMS])
        if len(problems) > _SHOWN_PROBLEMS:
            self.problems.append(f"There are {len(problems) - _SHOWN_PROBLEMS} more problems.")
        super().__init__("\n".join(self.problems))
