"""Trials: exact odds, statistics, hand sheets, reports and bundles."""
