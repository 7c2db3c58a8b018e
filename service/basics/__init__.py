"""What every layer above the games needs: time, errors, and how figures are written."""
