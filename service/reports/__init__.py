"""The trial report: a history is added up (`figures`, `registers`), put into words (`outline`), then laid out."""
