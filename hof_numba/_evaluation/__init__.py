"""Does a rule hold on new rows, and is it chance?

`repeats` has the folds, shuffles and resamples on which any procedure can be run again.
`held_out` and `chance` do that for the search of bits.

`assessing` does it for the search of raw columns, through `searching_again`. Its checks are
`new_rows`, `shuffling`, `stability` and `cautions`.

`comparing` and `applying` take rules that are given.
"""
