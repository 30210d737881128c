"""Building the shipped weights, adapting them to a site, and measuring them."""
