"""Our model of a house, given to other solvers: the same beams, joints and loads."""

import os

import numpy as np
from housewright.validation.frame.model.joints import HARDENING
from housewright.validation.frame.model.loads import full_load
from housewright.validation.frame.solver.springs import FIXITY_SLIP, steadying
from Pynite import FEModel3D
from Pynite.Spring3D import Spring3D

TWIST = 1e-3  # kN·m a radian, against a member spinning on its axis


class _Joint(Spring3D):
    """A spring that acts in a given direction, and not along the line between its nodes."""

    def K(self):
        return self.ks * np.outer(self.stretch, self.stretch)

    def F(self, combo_name="Combo 1"):
        return self.K() @ self.D(combo_name)


def _sections(model, share):
    """Area, and the second moments sideways and in depth, for each member."""
    members = model.members
    return (
        np.c_[np.ones(len(members)), members.width**2 / 12, members.depth**2 / 12]
        * members.area[:, None]
        * share
    )


def joint_springs(solution):
    """(node, node or -1, direction, stiffness, push, pull, stretch when solved) of each."""
    model, stretch = solution.model, solution.response.state.stretch
    joints, beams, (turning, fixity) = model.joints, model.beams, steadying(model)
    nodes, way = np.divmod(turning.freedoms[:, ::-1], 3)
    own = model.members.boxes.axes[beams.member[nodes[:, 0]], way[:, 0]]
    nodes = np.r_[beams.joint_nodes.repeat(3, axis=0), nodes]
    ways, swap = np.r_[joints.axes.reshape(-1, 3), own], nodes[:, :1] < 0
    columns = (
        *np.where(swap, nodes[:, ::-1], nodes).T.tolist(),
        np.where(swap, -ways, ways),
        np.r_[joints.stiffness.ravel(), fixity / FIXITY_SLIP],
        np.r_[joints.push.ravel(), fixity],
        np.r_[joints.pull.ravel(), fixity],
        stretch,
    )
    return zip(*columns, strict=True)


def _point_loads(model):
    """(member, distance from its first node or None if spread, kN)."""
    beams, loads = model.beams, model.loads
    loads = loads[beams.which[loads.member]]
    start, end = beams.at[beams.first[loads.member]], beams.at[beams.last[loads.member]]
    at = np.nan_to_num(loads.at.clip(start, end) - start, nan=-1)
    places, place = np.unique(
        np.c_[loads.member, at.round(2).clip(None, end - start)], axis=0, return_inverse=True
    )
    for (member, x), force in zip(
        places.tolist(), np.bincount(place.ravel(), loads.force), strict=True
    ):
        yield int(member), None if x < 0 else x, force


def in_pynite(solution):
    """Solved under all loads at once. Each joint is as stiff as our solve left it."""
    model, share = solution.model, solution.outcome.share
    fe, beams, members = FEModel3D(), model.beams, model.members
    # A member is as stiff anywhere, so each lies apart, where no other's node falls on it.
    for i, (member, at) in enumerate(zip(beams.member.tolist(), beams.at.tolist(), strict=True)):
        fe.add_node(str(i), at, 0, member)
        fe.def_support_spring(str(i), "RX", TWIST)
    fe.add_node("-1", 0, -9, 0)
    fe.def_support("-1", *[True] * 6)
    sections = _sections(model, share)
    axes = members.boxes.axes[:, [0, 2, 1]]  # PyNite's X, Y and Z of each
    for m in np.flatnonzero(beams.which).tolist():
        area, sideways, in_depth = sections[m]
        fe.add_material(str(m), model.design_values.elasticity[m], 7e5, 0.3, 0)
        fe.add_section(str(m), area, sideways, in_depth, 1e-6)
        fe.add_member(str(m), str(beams.first[m]), str(beams.last[m]), str(m), str(m))
    for n, (a, b, way, k, push, pull, slip) in enumerate(joint_springs(solution)):
        limit = pull if slip < 0 else push
        k = min(k, limit / (abs(slip) + 1e-15)) + limit / HARDENING
        stretch = np.zeros(12)
        stretch[:3], stretch[6:9] = axes[beams.member[a]] @ way, -axes[beams.member[b]] @ way
        fe.springs[f"s{n}"] = _Joint(f"s{n}", fe.nodes[str(a)], fe.nodes[str(b)], k, fe.load_combos)
        fe.springs[f"s{n}"].stretch = stretch
    for m, x, force in _point_loads(model):
        length = beams.at[beams.last[m]] - beams.at[beams.first[m]]
        for way, part in zip(("FX", "FY", "FZ"), -axes[m, :, 2] * force, strict=True):
            if part and x is None:
                fe.add_member_dist_load(str(m), way, part / length, part / length)
            elif part:
                fe.add_member_pt_load(str(m), way, part, x)
    fe.analyze_linear(check_stability=False)
    return fe


def in_opensees(solution):
    """Each node's movement under the full load. OpenSees finds for itself which joints slip."""
    import openseespy.opensees as ops

    model = solution.model
    beams, members, sections = model.beams, model.members, _sections(model, solution.outcome.share)
    axes, ground = members.boxes.axes, len(beams.at)
    ops.wipe()
    ops.logFile(os.devnull, "-noEcho")  # it warns of each joint that has a length
    ops.model("basic", "-ndm", 3, "-ndf", 6)
    for i, point in enumerate([*members.boxes[beams.member].at(beams.at).tolist(), (0, 0, 0)]):
        ops.node(i, *point)
    ops.fix(ground, *[1] * 6)
    ops.uniaxialMaterial("Elastic", 0, TWIST)
    elements = len(beams.start)
    for m in np.flatnonzero(beams.which).tolist():
        ops.geomTransf("Linear", m, *axes[m, 2])
        twist = ("-mat", 0, "-dir", 4, "-orient", *axes[m, 0], *axes[m, 1])
        ops.element("zeroLength", elements + m, ground, int(beams.first[m]), *twist)
    for e, (node, m) in enumerate(zip(beams.start.tolist(), beams.owner.tolist(), strict=True)):
        (area, sideways, in_depth), elasticity = sections[m], model.design_values.elasticity[m]
        ops.element(
            "elasticBeamColumn",
            e,
            node,
            node + 1,
            area,
            elasticity,
            7e5,
            1e-6,
            in_depth,
            sideways,
            m,
        )
    for n, (a, b, way, k, push, pull, _) in enumerate(
        joint_springs(solution), elements + len(members)
    ):
        slips = (-pull / k - 1, -pull / k, 0, push / k, push / k + 1)
        forces = (-pull * (1 + 1 / HARDENING), -pull, 0, push, push * (1 + 1 / HARDENING))
        ops.uniaxialMaterial("ElasticMultiLinear", n, "-strain", *slips, "-stress", *forces)
        aside = np.eye(3)[np.abs(way).argmin()]
        ops.element(
            "zeroLength",
            n,
            a,
            ground if b < 0 else b,
            "-mat",
            n,
            "-dir",
            1,
            "-orient",
            *way,
            *aside,
        )

    ops.timeSeries("Linear", 1)
    ops.pattern("Plain", 1, 1)
    loads = model.loads[beams.which[model.loads.member]]
    force, spread = loads.force * full_load(model.limits)[loads.case], np.isnan(loads.at)
    even = np.bincount(loads.member[spread], force[spread], len(members))[beams.owner]
    even /= np.bincount(beams.owner, beams.length)[beams.owner]
    element, _ = beams.element_at(loads.member[~spread], loads.at[~spread])
    even += np.bincount(element, force[~spread], elements) / beams.length
    for e, (x, y, z) in enumerate((-axes[beams.owner, :, 2] * even[:, None]).tolist()):
        ops.eleLoad("-ele", e, "-type", "-beamUniform", y, z, x)
    ops.system("UmfPack")
    ops.numberer("AMD")
    ops.constraints("Plain")
    ops.test("NormUnbalance", 1.0, 60)
    ops.algorithm("NewtonLineSearch")
    ops.integrator("LoadControl", 1)
    ops.analysis("Static")
    converged = ops.analyze(1) == 0
    return np.array([ops.nodeDisp(i)[:3] for i in range(ground)]), converged
