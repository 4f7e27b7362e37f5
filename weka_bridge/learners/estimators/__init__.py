"""Estimators of scikit-learn as learners. Only those who pass one need scikit-learn."""
