"""Routes, pages and sockets. No rules live here."""
