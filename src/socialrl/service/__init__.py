"""The planner, the adviser and the guard for programs: one implementation behind every face."""
