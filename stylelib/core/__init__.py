"""What everything else stands on: errors, storage, geometry, the data shape and the space."""
