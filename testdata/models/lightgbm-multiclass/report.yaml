title: lightgbm-multiclass
data: {path: data.csv, target: species}
model:
  path: model.txt
  classes: [Adelie, Chinstrap, Gentoo]
analyses:
- predictions
- pdp:
    features: [bill_len, bill_dep, island]
    grid: 9
- sensitivity:
    features: [bill_len]
    quantiles: [0.2, 0.6, 1.0]
    points: 12
