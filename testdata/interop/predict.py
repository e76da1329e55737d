"""Print LightGBM's predictions, row by row and class by class: python predict.py MODEL DATA CATEGORY…"""

import json
import sys

import lightgbm
import pandas

model = lightgbm.Booster(model_file=sys.argv[1])
rows = pandas.read_csv(sys.argv[2], keep_default_na=False, na_values=["", "NA"], float_precision="round_trip")
rows = rows.astype(dict.fromkeys(sys.argv[3:], "category")).rename(columns=lambda name: name.replace(" ", "_"))
print(json.dumps(model.predict(rows[model.feature_name()]).ravel().tolist()))
