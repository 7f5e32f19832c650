"""Users' files as tables. Libraries decode, split and parse; this code notices what is ambiguous.

A wrong guess here would be silent, so what a file leaves open is an error that names the option.
"""
