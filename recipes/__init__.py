"""Programs that build what the package ships. Run them from the root of a clone."""
