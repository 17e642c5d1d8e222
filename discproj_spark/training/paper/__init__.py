"""The systems of Versley (2010): CRFs and linear classifiers."""
