"""How each export format is offered as a download."""

from typing import NamedTuple


class Download(NamedTuple):
    label: str
    suffix: str
    media_type: str


PDF = Download("PDF", ".pdf", "application/pdf")
DOWNLOADS = {
    "csv": Download("CSV", ".csv", "text/csv"),
    "xlsx": Download("XLSX", ".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "jsonl": Download("JSON Lines", ".jsonl", "application/jsonl"),
    "history": Download("Hand histories", ".txt", "text/plain"),
    "buy-ins": Download("Buy-ins", ".buy-ins.csv", "text/csv"),
    "bundle": Download("Signed bundle", ".zip", "application/zip"),
    "checkpoint": Download("Checkpoint", ".checkpoint.zip", "application/zip"),
}
