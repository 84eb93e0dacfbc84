"""What must be done to solve an exercise, as far as its formula and its instruction tell.

`traits` names the facts that matter, such as that the unknown stands under a root. `signs` says
which signs give which, and `analysis` finds them in trees. `tasks` reads the instruction. A kind of
exercise is a row of the table in `kinds`: a name, with the traits and the task that it needs.
"""
