"""A cited team wiki, rebuilt each night. Every submodule is private unless the manual names it."""

__version__ = "0.1.0"
