"""How each export format is offered as a download."""

from typing import NamedTuple


class Download(NamedTuple):
    label: str
    suffix: str
    media_type: str
    holds: str = ""  # and what it lacks, for whoever chooses


PDF = Download("PDF", ".pdf", "application/pdf")
DOWNLOADS = {
    "csv": Download(
        "CSV", ".csv", "text/csv", "Each hand of the house games. Not games between players, nor voids with no wager."
    ),
    "xlsx": Download(
        "XLSX",
        ".xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "Each hand of every game, and the adjustments. Not voids with no wager.",
    ),
    "jsonl": Download("JSON Lines", ".jsonl", "application/jsonl", "Every round in full, for programs."),
    "history": Download("Hand histories", ".txt", "text/plain", "Every round, event by event, in words."),
    "buy-ins": Download("Buy-ins", ".buy-ins.csv", "text/csv", "Buy-ins and cash-outs. No rounds."),
    "journal": Download(
        "Journal",
        ".journal.csv",
        "text/csv",
        "Every transfer of chips: rounds, corrections, counts and stacks. No cards.",
    ),
    "bundle": Download(
        "Signed bundle",
        ".zip",
        "application/zip",
        "Evidence to verify. It also carries all the other rounds of its tables, whatever the other filters.",
    ),
    "checkpoint": Download(
        "Checkpoint",
        ".checkpoint.zip",
        "application/zip",
        "Signs for every table’s history so far. No rounds or cards.",
    ),
}
