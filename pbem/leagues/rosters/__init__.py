"""Reading a list of people from a CSV or XLSX file, however it is laid out."""
