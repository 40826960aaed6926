"""Assigns groups to parts as evenly as it can, which is a multiway partitioning of vectors.

Start with balancer.py, which runs the steps. tallies.py turns groups into vectors, and cost.py measures how uneven
their totals are. first_assignment.py makes a greedy start, which local_search.py improves. Small problems go to
exhaustive.py instead. docs/methods.md explains the measure and the search.
"""
