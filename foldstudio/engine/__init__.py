"""Arrays in, plan out."""
