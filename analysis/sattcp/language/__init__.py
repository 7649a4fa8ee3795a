"""The ini and NED languages, as far as the embedded runner and the listing of studies need them."""
