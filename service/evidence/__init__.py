"""History as it leaves the ledger: selections, hand sheets, exports and bundles, and verifying them."""
