"""A typed primal problem, read into its variables, objective, constraints and multipliers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import sympy as sp
from lark import Token, Tree
from sympy import Expr

from svmqp.derivations import algebra
from svmqp.derivations.algebra import ROW_INDICES, degree, terms
from svmqp.derivations.names import Name, function_name
from svmqp.derivations.reading import Meaning, Reader
from svmqp.derivations.relations import Link, links, read_relation
from svmqp.derivations.symbols import Entry, Label, M, Multiplier, Parameter, Target, Variable, VectorVariable
from svmqp.derivations.syntax import bare, child, error_at, parse, statements, subtrees, token
from svmqp.derivations.typeset import TEXT, VECTOR_LETTERS
from svmqp.derivations.writing import write
from svmqp.errors import InputError

MAX_CONSTRAINTS = 10
MAX_SYMBOLS = 20

_USUAL_PARAMETERS = ("C", "epsilon", "nu", "theta")
_SPARE_MULTIPLIERS = ("lambda", "beta", "gamma", "kappa", "eta", "tau", "sigma", "omega", "psi", "chi", "pi")


@dataclass(frozen=True)
class Constraint:
    """surplus ≥ 0, or surplus = 0 for an equality, with its multiplier."""

    surplus: Expr
    multiplier: Multiplier
    is_equality: bool
    text: str
    surplus_text: str


@dataclass(frozen=True, eq=False)
class Primal:
    """minimise `objective` over `variables` subject to `constraints`. `features` says that it uses Φ."""

    vocabulary: Mapping[str, Meaning]
    variables: tuple[Variable, ...]
    objective: Expr
    objective_text: str
    constraints: tuple[Constraint, ...]
    predictor: Expr
    predictor_text: str
    features: bool


def read_primal(text: str) -> Primal:
    lines = [statement.parse() for statement in statements(text)]
    objectives = [found for line in lines for found in line.find_data("objective")]
    if not objectives:
        raise InputError("the primal needs an objective, such as: minimise 1/2 ||w||^2 over w, b")
    if len(objectives) > 1:
        raise error_at(objectives[1], "a primal has only one objective.")
    vocabulary, variables = _declare(lines, objectives[0])
    primal = _read(lines, objectives[0], vocabulary, variables)
    # A y that multiplies a variable, or picks out a class, is a label, so that y² = 1.
    weighted = (term for each in primal.constraints for term in terms(each.surplus) if term.has(Variable))
    if not any(term.has(Target) for term in weighted):
        real = {
            key: Meaning(Target(*y.value.args), y.indices)
            for key, y in vocabulary.items()
            if y.value.has(Label)
        }
        return _read(lines, objectives[0], vocabulary | real, variables)
    return primal


def _declare(lines: list[Tree], objective: Tree) -> tuple[dict[str, Meaning], tuple[Variable, ...]]:
    """The vocabulary: declared variables and parameters, with as many indices as they are used with."""
    used = [Name.read(str(name.children[0])) for line in lines for name in line.find_data("name")]
    arity = {name.key: min(len(name.indices), 2) for name in sorted(used, key=lambda name: len(name.indices))}
    squared = [
        bare(subtrees(p)[0])
        for line in lines
        for p in line.iter_subtrees()
        if p.data in ("power", "superscript")
    ]
    squared_keys = [Name.read(str(base.children[0])).key for base in squared if base.data == "name"]
    listed = [
        side for line in lines for over in line.find_data("variables") for side in subtrees(subtrees(over)[0])
    ]
    if below := child(objective, "claims") if token(objective, "SENSE_BELOW") else None:
        listed += [side for chain in below.find_data("chain") for side in subtrees(chain)]
    if not listed:
        raise error_at(objective, "say what is chosen, by ending this line with, say, 'over w, b, xi'.")

    vocabulary, variables = {"m": Meaning(M)}, []
    for side in listed:
        key = _declared(side).key
        indices = ROW_INDICES[: arity[key]]
        declared_squared = bare(side).data != "name"
        uses = [name.key for name in used].count(key) - (not declared_squared)
        if key in VECTOR_LETTERS and not indices:
            value = variable = VectorVariable.named(key)
        elif not indices and 0 < uses == squared_keys.count(key):
            # The sphere's problem is convex in R², but not in R.
            variable = Variable.named(f"{key}^2")
            value = sp.sqrt(variable)
        else:
            value = variable = Variable.named(key, *indices)
        if key in vocabulary or key in ("x", "y", "K", "L", "f"):
            raise error_at(side, f"{key} already has a meaning, so it cannot be a variable.")
        vocabulary[key] = Meaning(value, indices)
        variables.append(variable)
    given = [
        _declared(side)
        for line in lines
        for part in line.find_data("given")
        for side in subtrees(subtrees(part)[0])
    ]
    for name in [*given, *(name for name in used if name.base in _USUAL_PARAMETERS and not name.starred)]:
        indices = ROW_INDICES[: min(arity[name.key], 1)]
        if name.key not in ("x", "y", "K"):
            vocabulary.setdefault(name.key, Meaning(Parameter.named(name.key, *indices), indices))
    if label := next((key for key in ("y", "d") if arity.get(key) and key not in vocabulary), None):
        vocabulary[label] = Meaning(Label.named(label, ROW_INDICES[0]), ROW_INDICES[:1])
    if len(vocabulary) > MAX_SYMBOLS:
        raise error_at(objective, f"a primal may have {MAX_SYMBOLS} variables and parameters at most.")
    return vocabulary, tuple(variables)


def _declared(side: Tree) -> Name:
    item = bare(side)
    item = bare(subtrees(item)[0]) if item.data in ("power", "superscript") else item
    if item.data != "name":
        raise error_at(
            side, "only names belong here, separated by commas. Give each constraint its own line."
        )
    return Name.read(str(item.children[0]))


def _read(
    lines: list[Tree], goal: Tree, vocabulary: dict[str, Meaning], variables: tuple[Variable, ...]
) -> Primal:
    reader = Reader(vocabulary)
    formula = child(goal, "add") or goal
    if "max" in str(goal.children[0]).lower():
        raise error_at(
            goal, "state the primal as a minimum: change the objective's sign and write 'minimise'."
        )
    objective = reader.read(formula)
    if algebra.free_indices(objective) or algebra.is_vector(objective):
        raise error_at(formula, "the objective must be one number. Is a sum missing?")
    _refuse_higher_degree(objective, formula)

    features = any(function_name(call) == "phi" for line in lines for call in line.find_data("call"))
    predictor_text = _usual_predictor(variables, features)
    predictor = reader.read(parse(predictor_text, start="add"))
    taken, constraints = dict(vocabulary), []
    for link, chosen in _stated(lines, goal):
        if bare(link[0]).data == "name" and str(bare(link[0]).children[0]).endswith("(x)"):
            predictor, predictor_text = reader.read(link[2]), TEXT.show(link[2])
            continue
        if len(constraints) == MAX_CONSTRAINTS:
            raise error_at(link[0], f"a primal may have {MAX_CONSTRAINTS} constraints at most.")
        constraints.append(_constraint(link, chosen, reader, taken))
        multiplier = constraints[-1].multiplier
        taken[multiplier.name] = Meaning(multiplier, multiplier.indices)
    if not constraints:
        raise error_at(goal, "the primal has no constraint, so it has no multiplier. Add 'subject to ...'.")
    return Primal(
        taken,
        variables,
        objective,
        TEXT.show(formula),
        tuple(constraints),
        predictor,
        predictor_text,
        features,
    )


def _stated(lines: list[Tree], goal: Tree) -> Iterator[tuple[Link, Token | None]]:
    """Each relation of the primal, with the name that was chosen for its multiplier."""
    listing = child(goal, "claims") if token(goal, "SENSE_BELOW") else None
    for line in lines:
        if definition := child(line, "definition"):
            raise error_at(definition, "'let' belongs in a derivation. Write the primal out in full.")
        for claims in (found for found in line.find_data("claims") if found is not listing):
            for claim in subtrees(claims):
                if (chain := child(claim, "chain")) is None or child(claim, "condition"):
                    raise error_at(claim, "a constraint must be a whole relation that holds for every row.")
                found, named = links(chain), child(claim, "multipliers")
                names = (
                    list(named.scan_values(lambda word: word.type == "NAME"))
                    if named
                    else [None] * len(found)
                )
                if len(names) != len(found):
                    raise error_at(claim, f"this is {len(found)} constraint(s), so name as many multipliers.")
                yield from zip(found, names, strict=True)


def _constraint(link: Link, chosen: Token | None, reader: Reader, taken: Mapping[str, Meaning]) -> Constraint:
    relation = read_relation(link, reader)
    if relation.sign in "<>" or algebra.is_vector(relation.surplus) or not relation.surplus.has(Variable):
        raise error_at(
            link[0], "a constraint compares two numbers with <=, >= or =, and involves a variable."
        )
    _refuse_higher_degree(relation.surplus, link[0])
    indices = algebra.free_indices(relation.surplus)
    if indices != ROW_INDICES[: min(len(indices), 2)]:
        raise error_at(link[0], "write a constraint with the index i, or with i and j for a ranked pair.")

    if isinstance(relation.surplus, Variable) and relation.surplus.name.endswith("^2"):
        raise error_at(link[0], "leave this out. A square's sign is left free, or its centre has no formula.")
    is_sign = isinstance(relation.surplus, Variable) and relation.sign != "="
    usual = ["mu", "mu*"] if is_sign else ["alpha", "alpha*"]
    usual = (
        ["eta"] if not indices else usual[::-1] if is_sign and relation.surplus.name.endswith("*") else usual
    )
    names = [Name.read(chosen).key] if chosen else [*usual, *_SPARE_MULTIPLIERS]
    name = next((name for name in names if name not in taken and name not in ("x", "y", "K", "L", "f")), None)
    if name is None:
        raise error_at(
            chosen or link[0], "this multiplier's name is taken. Choose another, as in 'with mu_i'."
        )

    # A side that is only a name may have left out its index.
    greater, lesser = (
        [(1, write(side))] if isinstance(side, Entry) else TEXT.terms(tree)
        for side, tree in list(zip((relation.left, relation.right), link[::2], strict=True))[
            :: relation.orientation
        ]
    )
    surplus = [
        (sign, term) for sign, term in greater + [(-sign, term) for sign, term in lesser] if term != "0"
    ]
    left, right = (TEXT.join(side) for side in (greater, lesser)[:: relation.orientation])
    multiplier = Multiplier.named(name, *indices)
    return Constraint(
        relation.surplus,
        multiplier,
        relation.sign == "=",
        f"{left} {relation.sign} {right}",
        TEXT.join(surplus),
    )


def _refuse_higher_degree(expression: Expr, place: Tree) -> None:
    roots = [power for power in expression.atoms(sp.Pow) if not power.exp.is_Integer]
    if roots or any(degree(term, Variable) > 2 for term in terms(expression)):
        raise error_at(place, "this is not linear or quadratic in the variables, as an SVM's primal is.")


def _usual_predictor(variables: tuple[Variable, ...], features: bool) -> str:
    point = "phi(x)" if features else "x"
    vector = next((variable.name for variable in variables if isinstance(variable, VectorVariable)), None)
    if vector is None:
        raise InputError(
            f"the primal needs a vector variable, named one of {', '.join(VECTOR_LETTERS[:-1])}."
        )
    for variable in variables:
        if variable.name.endswith("^2"):
            return f"||{point} - {vector}||^2 - {variable.name}"
    return f"{vector}^T {point}" + "".join(
        f" + {each.name}" for each in variables if each.name in ("b", "w_0")
    )
