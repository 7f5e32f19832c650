"""Two questions about a rule that was found: does it hold on new rows, and is it chance?"""
