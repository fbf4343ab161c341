"""The web view: what nightwiki believes, why, and the means to put it right."""
