"""Codes that turn a column into numbers."""
