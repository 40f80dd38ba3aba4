"""A general world for an instructor's own lab: each case gives the offline model its rules."""
