"""The search that gives groups to folds as evenly as it can. Start with balancer.py."""
