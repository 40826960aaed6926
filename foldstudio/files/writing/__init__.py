"""Tables become files: clean ones, or the source file with the labels added."""
