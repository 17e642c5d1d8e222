"""The ground floor: tokens, parses, phrases, senses and connectives."""
