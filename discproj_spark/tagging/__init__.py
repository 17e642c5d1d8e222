"""Finding connectives, their senses and their arguments, in any language."""
