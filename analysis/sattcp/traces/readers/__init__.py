"""A reader for each format of measurement, and the parts that they share."""
