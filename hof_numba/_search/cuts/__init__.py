"""The exact search of raw columns, over every cut.

To follow one call, read these in turn:

1. `verbs` has `find_rules` and `frontier`. They check `options`, and `table` reads their input as
   ranked `columns`. `restricting` narrows what those offer, in part to conditions that are `given`,
   and refuses `contradictions`. `solver` then takes the `question` from start to result.
2. `objective` turns a score and its constraints into a staircase, which is all that kernels know.
   It is a `class_objective` or a `quantity_objective`.
3. `planner` searches one order after another, with `strategy` and through `scheduler`.
4. `incumbents` keeps the best rules that are reported.
5. `winner` chooses among the families and the lengths, by the `evidence` for each condition.
   `lucky_rules` spares it those that can have none. If time runs out, `upper_bound` has the rest.
6. `luck` bounds the winner's p-value. Like `evidence`, it rests on `association` and `sampling`.
7. `features` makes a `Feature` of each winner, with the numbers that `short_cuts` chooses.

For a frontier, `front_solver` and `front` take the places of `solver` and `incumbents`.
`suggestions` has the searches that start from a rule on the workbench.
`packing` packs the table for the kernels, which start at `_kernels/spans.py` and `span_search.py`.
"""
