"""Results and a selection to the table and chart of each view."""
