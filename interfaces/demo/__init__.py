"""An invented company's working week, and the home in which it is played."""
