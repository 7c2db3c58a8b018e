"""Reports. A history is added up (`figures`, `comparison`), put into words (`sections`), then laid out (`printing`)."""
