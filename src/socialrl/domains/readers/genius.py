"""Genius XML, the format of the Automated Negotiating Agents Competition (ANAC).

A folder is one scenario: a domain file that lists the issues, and one profile for each party.
A utility is the weighted mean of the issues' evaluations. Discounting is ignored.
"""

import math
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from socialrl.deal import (
    Issue,
    Linear,
    NamedIssue,
    NumericIssue,
    Party,
    Scenario,
    Space,
    Table,
    Term,
    Utility,
)
from socialrl.files import InputError, read_bytes, read_xml
from socialrl.files.errors import errors_at
from socialrl.files.numbers import within_scale

_DOMAIN, _PROFILE = "negotiation_template", "utility_space"


def read_folder(folder: Path) -> list[Scenario]:
    """Read the scenario in a folder, or else those in its subfolders."""
    if _xml_files(folder):
        return [_read_scenario(folder)]
    subfolders = [entry for entry in _entries(folder) if entry.is_dir() and _xml_files(entry)]
    if not subfolders:
        raise InputError(
            f"{folder}: neither this folder nor those in it hold Genius XML files; "
            "for any other format, name the file"
        )
    return [_read_scenario(subfolder) for subfolder in subfolders]


def read_domain(path: Path) -> Scenario:
    """Read the scenario of a domain file and the profiles beside it."""
    root = read_xml(path)
    if root.tag != _DOMAIN:
        found = "one party's profile" if root.tag == _PROFILE else f"<{root.tag}>"
        raise InputError(
            f"{path}: holds {found}, not a Genius <{_DOMAIN}>: name the domain file or its folder"
        )
    return _scenario(path, root, _roots(path.parent))


def _entries(folder: Path) -> list[Path]:
    try:
        entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from error
    return sorted(entries, key=lambda entry: entry.name)


def _xml_files(folder: Path) -> list[Path]:
    return [file for file in _entries(folder) if file.name.lower().endswith((".xml", ".xml.gz"))]


def _roots(folder: Path) -> dict[Path, Element]:
    """Parse the files. Genius leaves plain text in some, such as pareto.xml, so skip those."""
    roots = {}
    for file in _xml_files(folder):
        try:
            roots[file] = read_xml(file)
        except InputError:
            if not (content := read_bytes(file).strip()) or b"<" in content:
                raise
    return roots


def _read_scenario(folder: Path) -> Scenario:
    roots = _roots(folder)
    domains = [file for file, root in roots.items() if root.tag == _DOMAIN]
    if len(domains) != 1:
        raise InputError(f"{folder}: needs one Genius domain file, <{_DOMAIN}>, not {len(domains)}")
    return _scenario(domains[0], roots[domains[0]], roots)


def _scenario(path: Path, domain: Element, folder: dict[Path, Element]) -> Scenario:
    with errors_at(path):
        space = Space(tuple(_issue(element) for element in domain.iter("issue")))
    parties = []
    for file, root in folder.items():
        if root.tag == _PROFILE:
            with errors_at(file):
                parties.append(_party(Path(file.name.removesuffix(".gz")).stem, root, space))
    with errors_at(f"{path}: counting the profiles beside it"):
        return Scenario(path.resolve().parent.name, "anac", space, tuple(parties))


def _issue(element: Element) -> Issue:
    name = _text(element, "name")
    kind = element.get("type") or element.get("etype") or element.get("vtype") or "discrete"
    with errors_at(f"issue {name!r}"):
        if kind == "discrete":
            options = tuple(_text(item, "value") for item in element.findall("item"))
        elif kind in ("integer", "real"):
            bounds = next(element.iterfind("range"), element)
            low, high = _number(bounds, "lowerbound"), _number(bounds, "upperbound")
        else:
            raise InputError(f"the type must be discrete, integer or real, not {kind!r}")
    if kind == "discrete":
        return NamedIssue(name, options)
    if kind == "integer":
        return NumericIssue(name, low, high, whole=True)
    # Choose a round step that cuts the range into between 100 and 1,000 parts.
    step = 10.0 ** (math.floor(math.log10(high - low)) - 2) if 0 < high - low < math.inf else 1.0
    return NumericIssue(name, low, high, step)


def _party(name: str, profile: Element, space: Space) -> Party:
    is_nonlinear = any(profile.find(f".//{tag}") is not None for tag in ("ufun", "hyperRectangle"))
    if is_nonlinear or profile.get("type", "").casefold() in ("nonlinear", "constraint"):
        raise InputError("is a nonlinear profile, and only weighted sums of issues can be read")
    if len(list(profile.iter("objective"))) > 1:
        raise InputError("objectives within objectives are not supported")
    listed = list(profile.iter("issue"))
    elements = {_text(element, "name"): element for element in listed}
    if len(listed) != len(space.issues) or set(elements) != set(space.names):
        raise InputError(
            f"must evaluate the domain's issues ({', '.join(space.names)}) once each, but has "
            f"{', '.join(_text(element, 'name') for element in listed) or 'none'}"
        )
    weights = _weights(profile, [elements[issue] for issue in space.names])
    terms: list[Term] = []
    constant = 0.0
    for column, (issue, weight) in enumerate(zip(space.issues, weights, strict=True)):
        with errors_at(f"issue {issue.name!r}"):
            if isinstance(issue, NamedIssue):
                evaluations = _evaluations(elements[issue.name], issue)
                terms.append(Table((column,), weight * np.array(evaluations)))
            else:
                slope, offset = _line(elements[issue.name])
                terms.append(Linear(column, weight * slope))
                constant += weight * offset
    reservation = profile.find(".//reservation")
    limit = 0.0 if reservation is None else _number(reservation, "value")
    return Party(name, Utility(tuple(terms), constant), limit)


def _weights(profile: Element, issues: list[Element]) -> list[float]:
    by_index = {_text(each, "index"): _number(each, "value") for each in profile.iter("weight")}
    for issue in issues:
        if _text(issue, "index") not in by_index:
            raise InputError(f"issue {issue.get('name')!r}: has no <weight> with its index")
    weights = [by_index[_text(issue, "index")] for issue in issues]
    if min(weights) < 0 or not sum(weights):
        raise InputError("weights must not be negative, nor all zero")
    return [weight / sum(weights) for weight in weights]


def _evaluations(element: Element, issue: NamedIssue) -> list[float]:
    # Read only direct children, as a <similarity_function> nests items with the same names.
    items = {_text(item, "value"): item for item in element.findall("item")}
    if absent := [option for option in issue.options if option not in items]:
        raise InputError(f"has no evaluation for {absent[0]!r}")
    evaluations = [_number(items[option], "evaluation") for option in issue.options]
    if min(evaluations) < 0:
        raise InputError("evaluations must not be negative")
    best = max(evaluations) or 1.0
    return [evaluation / best for evaluation in evaluations]


def _line(element: Element) -> tuple[float, float]:
    """Return a numeric issue's slope and offset, which Genius names in two ways."""
    evaluator = element.find("evaluator")
    if evaluator is None or evaluator.get("ftype", "linear") != "linear":
        raise InputError('needs an <evaluator ftype="linear">; other kinds are not supported')
    if "parameter1" in evaluator.attrib:
        return _number(evaluator, "parameter1"), _number(evaluator, "parameter0")
    return _number(evaluator, "slope"), _number(evaluator, "offset")


def _text(element: Element, attribute: str) -> str:
    if attribute not in element.attrib:
        raise InputError(f"<{element.tag}> has no {attribute}")
    return element.attrib[attribute].strip()


def _number(element: Element, attribute: str) -> float:
    # Programs write these files, so `1.125` is not ambiguous as it is when typed.
    text = _text(element, attribute)
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"<{element.tag}> {attribute}: should be a number like 0.25, not {text!r}")
    with errors_at(f"<{element.tag}> {attribute}"):
        return within_scale(number)
