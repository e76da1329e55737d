title: lightgbm-binary
data: {path: data.csv, target: Class}
model:
  path: model.txt
  classes: [Bad, Good]
analyses:
- predictions
- pdp:
    features: [Duration, Amount, CheckingAccountStatus]
    grid: 9
- sensitivity:
    features: [Duration]
    quantiles: [0.2, 0.6, 1.0]
    points: 12
