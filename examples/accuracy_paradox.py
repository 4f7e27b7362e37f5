"""98% accurate and worthless: ZeroR sits on the triangle's base, with NIT = 1/k."""

import numpy as np
import pandas as pd

import weka_bridge as wb

ill = np.arange(1000) < 20
marker = np.random.default_rng(1).normal(2.5 * ill, 1)
patients = pd.DataFrame({"marker": marker, "state": np.where(ill, "ill", "healthy")})

result = wb.compare({"patients": patients}, ["ZeroR", "NaiveBayes"], positive="ill")
print(result.scores()[["classifier", "accuracy", "sensitivity", "nit", "mi"]].round(3))
result.triangle(split=True).savefig("accuracy-paradox.png", bbox_inches="tight")
