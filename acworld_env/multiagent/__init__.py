"""Judging and training policies among others: leagues, best responses and pools."""
