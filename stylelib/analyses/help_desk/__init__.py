"""Whether the controller is safe to put in front of a help desk's customers."""
