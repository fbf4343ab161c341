"""Answers to the commands that only read. They import nothing heavy."""
