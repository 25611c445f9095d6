"""What each verb takes. A class's docstring is its command's help.

The command reads these as it starts, so they import nothing that is slow.
"""
