"""Prove what can and cannot happen."""
