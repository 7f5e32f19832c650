"""What a raw column holds and how it is written, so that a rule means the same in every table.

Read `description` first. `parsing` makes one from text, and `conforming` uses it on other rows.
"""
