"""Cross-validation folds that keep each entity whole."""
