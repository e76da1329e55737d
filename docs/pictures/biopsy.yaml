title: Breast biopsies
data:
  path: ../../examples/biopsy/biopsy.csv
  target: class
  positive: malignant
  group: ID
  missing: drop
  labels: {class: the biopsy, V1: clump thickness, V2: uniformity of cell size, V6: bare nuclei}
model:
  gbm: {trees: [50, 100, 150], splits: [1, 2, 3]}
  cv: {folds: 5, repeats: 5, metric: auc}
analyses:
  - tuning
  - sensitivity: {features: [V1, V2, V6], quantiles: [0.2, 0.4, 0.6, 0.8, 1.0], smooth: true}
