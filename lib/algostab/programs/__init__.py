"""The worst case over all losses in all dimensions, by semidefinite programming.

Each function poses the program of :ref:`ch-by-computer` for one algorithm, solves it with cvxpy,
and verifies the proof that its dual variables give, in exact rational arithmetic. A setting is
read as the decimal that it prints as, so 0.1 is one tenth, and must lie between 1e-30 and 1e30.

>>> from algostab import programs
>>> found = programs.replacement(rho=1, lam=1, m=10)
>>> round(found.distance, 5), found.proved_square
(0.2, Fraction(1, 25))
"""

from algostab.programs._descent import descent
from algostab.programs._regularized import deletion, replacement
from algostab.programs._solution import Solution

__all__ = ["Solution", "deletion", "descent", "replacement"]
