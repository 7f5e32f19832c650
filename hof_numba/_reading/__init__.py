"""Users' files as tables: bytes to text, text to rows, rows to a header and typed columns.

A wrong guess here would be silent, so what a file leaves open is an error that names the option.
"""
