"""Charts that one chapter needs. The general ones are in `stylelib.charts`."""
