"""Reading sessions for what they teach, with or without a model. Nothing here touches the ledger."""
