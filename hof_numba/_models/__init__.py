"""Weighted sums of rules, grown one exactly searched rule at a time."""
