"""The classic recognisers and our own, as scikit-learn estimators on the feature tables."""
