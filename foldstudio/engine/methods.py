"""The methods on offer. A new one is a file that defines a Method, and an entry here."""

from foldstudio.engine.greedy import GREEDY
from foldstudio.engine.holdout import HOLDOUT
from foldstudio.engine.leave_one_out import LEAVE_ONE_OUT
from foldstudio.engine.problem import Method
from foldstudio.engine.random import RANDOM
from foldstudio.engine.stratified import STRATIFIED
from foldstudio.engine.time import TIME

METHODS: dict[str, Method] = {
    method.name: method for method in (GREEDY, STRATIFIED, RANDOM, LEAVE_ONE_OUT, HOLDOUT, TIME)
}
