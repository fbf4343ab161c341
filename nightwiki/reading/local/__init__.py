"""The local reader: structure, typed values, embeddings and small trained classifiers. Nothing leaves the machine."""
