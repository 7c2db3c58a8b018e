"""Reports. A history is added up (`survey`, `comparison`), put into words (`sections`), then laid out (`printing`)."""
