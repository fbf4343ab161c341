"""Makes the local reader's weights from the labelled examples in `data/`."""
