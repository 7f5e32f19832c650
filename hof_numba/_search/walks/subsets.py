"""The walk that scores every subset with popcounts."""

import numpy as np

from ..._kernels.bitsets import Integers
from ..._kernels.subsets import walk_subsets
from ..._kernels.turn import Turn
from ..._kernels.vectors import aligned_empty
from ..problem import Problem
from .base import Piece, Walk


class SubsetWalk(Walk):
    cost: int

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.cost = problem.n_subsets * (2 + len(problem.table.start) // 8)

    def roots(self) -> list[Piece]:
        problem = self.problem
        cursor, stop = np.zeros((2, problem.max_order), np.int64)
        stop[0] = len(problem.literals) - problem.forms * (problem.min_order - 1)
        return [Piece(0, cursor, stop)]

    def advance(self, piece: Piece, turn: Turn, hits: Integers) -> None:
        table, literals = self.problem.table, self.problem.literals
        true_rows = aligned_empty((len(piece.cursor), len(table.start)), np.uint64)
        true_rows[0] = table.start
        abreast = self.problem.sample.abreast
        walk_subsets(table, abreast, literals, piece.cursor, piece.stop, true_rows, turn, hits)
