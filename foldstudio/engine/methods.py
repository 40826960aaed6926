"""The methods on offer. A new one is a file that defines a Method, and an entry here."""

from foldstudio.engine.greedy import GREEDY
from foldstudio.engine.problem import Method
from foldstudio.engine.stratified import STRATIFIED

METHODS: dict[str, Method] = {method.name: method for method in (GREEDY, STRATIFIED)}
