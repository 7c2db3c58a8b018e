"""Running tables: a command or a reading comes in, events are stored, a view goes out."""
