"""Holds the methods of making a plan, one to a file, and their registry, `METHODS`. Start with stratified.py.

To add a method, write a file that defines a `Method` and list it here.
"""

from foldstudio.engine.methods.back_test import TIME
from foldstudio.engine.methods.greedy import GREEDY
from foldstudio.engine.methods.holdout import HOLDOUT
from foldstudio.engine.methods.leave_one_out import LEAVE_ONE_OUT
from foldstudio.engine.methods.random import RANDOM
from foldstudio.engine.methods.stratified import STRATIFIED
from foldstudio.engine.problem import Method

METHODS: dict[str, Method] = {
    method.name: method for method in (GREEDY, STRATIFIED, RANDOM, LEAVE_ONE_OUT, HOLDOUT, TIME)
}
