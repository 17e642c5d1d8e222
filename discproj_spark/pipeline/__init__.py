"""Running the stages: skipping, committing, resuming and publishing."""
