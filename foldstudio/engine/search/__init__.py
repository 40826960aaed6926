"""Assigns groups to parts as evenly as it can, which is a multiway partitioning of vectors.

Start with balancer.py, which runs the steps. tallies.py turns groups into vectors, and cost.py measures how uneven
their totals are. search_space.py makes a greedy start, which local_search.py improves. bounds.py lists
all the assignments of a small problem instead. docs/methods.md explains the measure and the search.
"""
