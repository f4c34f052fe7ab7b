"""How well a grouping agrees with the true one: the paper's three measures (section VI-B), and B-cubed F."""

import numpy as np

from photoorg.arrays import Ints


def _overlaps(truth: Ints, groups: Ints) -> Ints:
    """Photos in each true event (rows) and each computed one (columns)."""
    rows, columns = (np.unique(labels, return_inverse=True)[1] for labels in (truth, groups))
    table = np.zeros((rows.max() + 1, columns.max() + 1), int)
    np.add.at(table, (rows, columns), 1)
    return table


def rand_index(truth: Ints, groups: Ints) -> float:
    """PRI: the share of pairs of photos that both groupings put together, or both apart. Higher is better."""
    table = _overlaps(truth, groups)
    disagreeing = (table.sum(0) ** 2).sum() + (table.sum(1) ** 2).sum() - 2 * (table**2).sum()
    return float(1 - disagreeing / max(len(truth) * (len(truth) - 1), 1))


def local_consistency_error(truth: Ints, groups: Ints) -> float:
    """LCE: zero where, around each photo, one grouping refines the other."""
    table = _overlaps(truth, groups)
    error = np.minimum(1 - table / table.sum(1, keepdims=True), 1 - table / table.sum(0))
    return float((table * error).sum() / len(truth))


def partitioning_error_cost(truth: Ints, groups: Ints, split: float = 0.1, merge: float = 0.2) -> float:
    """PEC: merging events costs more than splitting one, as the paper's words (not its printed weights) say."""
    table = _overlaps(truth, groups)
    is_inside = table == table.sum(0)  # a computed event lies wholly in a true one
    cost = 0.0
    for column in table.T:
        met = np.flatnonzero(column)
        if (column[met] == table[met].sum(1)).all():
            share = merge * len(met) if len(met) > 1 else 0
        elif len(met) == 1 and is_inside[met[0]][table[met[0]] > 0].all():
            share = split * np.count_nonzero(table[met[0]])
        else:
            share = 1
        cost += column.sum() * min(share, 1)
    return cost / len(truth)


def b_cubed(truth: Ints, groups: Ints) -> float:
    table = _overlaps(truth, groups)
    precision, recall = ((table**2 / table.sum(axis, keepdims=True)).sum() / len(truth) for axis in (0, 1))
    return float(2 * precision * recall / (precision + recall))
