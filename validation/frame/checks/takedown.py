"""Each member's load and utilisation, for the verdict."""

import numpy as np

from ..geometry.arrays import group_best
from ..structure import Structure
from ..thresholds import Limits
from ..verdict import LoadReport, MemberLoad


def loads(structure: Structure, limits: Limits) -> LoadReport:
    members, model, solution = structure.members, structure.model, structure.solution
    response, owner = solution.response, model.beams.owner
    worst = group_best(owner, np.maximum(response.stress, response.sag))
    governs = np.full(len(members), "none", object)
    governs[owner[worst]] = np.where(
        response.sag[worst] > response.stress[worst], "deflection", solution.modes[worst]
    )
    columns = (
        solution.carried.round(3),
        solution.utilisation.round(3),
        governs,
        solution.greatest_displacement.round(4) + 0.0,
    )
    return LoadReport(
        applied=round(float(model.loads.force.sum()), 3),
        reactions=round(solution.reactions, 3),
        members={
            name: MemberLoad(load=load, utilisation=utilisation, governs=mode, displacement=moved)
            for copies, sheet, load, utilisation, mode, moved in zip(
                members.copies, members.sheets, *(each.tolist() for each in columns), strict=True
            )
            if not sheet
            for name in copies
        },
    )
