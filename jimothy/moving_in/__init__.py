"""Readers for what players kept by hand before they came here."""
