"""A scikit-learn model joins a Weka comparison, on the very same folds."""

import pandas as pd
from sklearn.datasets import load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_predict

import weka_bridge as wb

x, y = load_wine(return_X_y=True)
weka = wb.compare({"wine": (x, y)}, ["J48", "NaiveBayes"])

predicted = cross_val_predict(LinearDiscriminantAnalysis(), x, y, cv=weka.cv())
outside = pd.DataFrame({"row": range(len(y)), "actual": y, "LDA": predicted})
print(wb.score([weka, outside]))
