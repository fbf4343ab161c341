"""The model reader: extract, group and judge, each a batch of cached requests to a language model."""
