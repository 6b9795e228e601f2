"""The network's formulae, under the paper's numbers. To add one, add a line and retrain.

A variable with a plus sign gets a weight for each of its values. All formulae are soft.
The observed predicates are in `predicates.py`. In dep(i, j, d), i depends on j; in role(i, j, r),
i is the predicate. The paper's 5 and 6 are groundings of 3.
"""

SEMANTIC = {
    "1": "pred(i) => inComp(i)",
    "2": "pred(i) & height(i, +n) => !inComp(i)",
    "3": "role(i, j, +r) & inComp(i) => inComp(j)",
    "3-dep": "role(i, j, +r) & dep(j, i, +d) & inComp(i) => inComp(j)",
    "3-path": "role(i, j, +r) & path(i, j, +l) & inComp(i) => inComp(j)",
    "4": "role(i, j, +r) & !inComp(i) => !inComp(j)",
}

SYNTACTIC = {
    "7": "word(i, +w) => inComp(i)",
    "8": "pos(i, +p) => inComp(i)",
    "9": "pos(i, +p1) & pos(i + 1, +p2) => inComp(i)",
    "10": "pos(i, +p) & height(i, +n) => inComp(i)",
    "11": "pos(i, +p1) & dep(i, j, +d) & pos(j, +p2) => inComp(i)",
    "12": "dep(i, j, +d) & inComp(j) => inComp(i)",
    "13": "dep(i, j, +d) => inComp(i) <=> inComp(j)",
}
