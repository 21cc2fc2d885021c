"""The database: its transactions, tables and migrations, and what is kept in it for all layers."""
