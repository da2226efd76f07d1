"""Reviews a paper: places its tables on boards, and checks its scores and references."""
