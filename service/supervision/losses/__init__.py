"""What a restore or a recovery does about the records that it loses. Start at record.py."""
