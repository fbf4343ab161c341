"""One module for each kind of page. A view takes a `Visit` and gives a response."""
