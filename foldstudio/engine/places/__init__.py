"""Geometry for folds of places. Points are in metres: two columns on a plane, or three on the globe."""
