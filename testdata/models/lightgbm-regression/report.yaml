title: lightgbm-regression
data: {path: data.csv, target: price}
model: {path: model.txt}
analyses:
- predictions
- pdp:
    features: [carat, depth, cut]
    grid: 9
- sensitivity:
    features: [carat]
    quantiles: [0.2, 0.6, 1.0]
    points: 12
