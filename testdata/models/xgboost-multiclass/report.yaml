title: xgboost-multiclass
data: {path: data.csv, target: species}
model:
  path: model.json
  classes: [Adelie, Chinstrap, Gentoo]
analyses:
- predictions
- pdp:
    features: [bill_len, bill_dep]
    grid: 9
- sensitivity:
    features: [bill_len]
    quantiles: [0.2, 0.6, 1.0]
    points: 12
