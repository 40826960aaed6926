"""The pins in installer/versions.txt must be ones that pyproject.toml allows, or the first install fails."""

import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from installer.environment import ROOT, VERSIONS, lowest_versions

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
DEPENDENCIES = [Requirement(line) for line in PYPROJECT["project"]["dependencies"]]
TOOLS = [*PYPROJECT["project"]["optional-dependencies"]["test"], *PYPROJECT["build-system"]["requires"]]


def versions_of(requirement, pins, python):
    return [
        specifier.version.removesuffix(".*")
        for pin in map(Requirement, pins)
        if canonicalize_name(pin.name) == canonicalize_name(requirement.name)
        and (pin.marker is None or pin.marker.evaluate({"python_version": python}))
        for specifier in pin.specifier
    ]


@pytest.mark.parametrize("python", [f"3.{minor}" for minor in range(11, 17)])
def test_each_requirement_has_one_pin_within_its_bounds(python):
    pins = VERSIONS.read_text(encoding="utf-8").splitlines()
    for requirement in (*DEPENDENCIES, *map(Requirement, TOOLS)):
        versions = versions_of(requirement, pins, python)
        assert len(versions) == 1 and versions[0] in requirement.specifier, f"{requirement} is pinned to {versions}"


@pytest.mark.parametrize("requirement", DEPENDENCIES, ids=str)
def test_the_lowest_environment_takes_each_lower_bound(requirement):
    bounds = [specifier.version for specifier in requirement.specifier if specifier.operator == ">="]
    assert len(bounds) == 1 and versions_of(requirement, lowest_versions(), "3.11") == bounds
    assert "." in bounds[0], "without a minor version, the newest of the whole series would be tested"
