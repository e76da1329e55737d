title: xgboost2-binary
data: {path: data.csv, target: class}
model:
  path: model.json
  classes: [benign, malignant]
analyses:
- predictions
- pdp:
    features: [V1, V2]
    grid: 9
- sensitivity:
    features: [V1]
    quantiles: [0.2, 0.6, 1.0]
    points: 12
