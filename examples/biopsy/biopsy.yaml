title: Which cell measurements drive a malignancy model?
data:
  path: biopsy.csv
  target: class
  positive: malignant
  group: ID        # some samples appear more than once; keep their rows in one fold
  missing: drop
  labels:
    class: the biopsy
    V1: clump thickness
    V2: uniformity of cell size
    V3: uniformity of cell shape
    V4: marginal adhesion
    V5: single epithelial cell size
    V6: bare nuclei
    V7: bland chromatin
    V8: normal nucleoli
    V9: mitoses
model:
  gbm: {trees: [50, 100, 150], splits: [1, 2, 3], learning_rate: 0.1}
  cv: {folds: 5, repeats: 5, metric: auc}
analyses:
  - text: |
      Each breast biopsy in this table was scored from 1 to 10 on nine features of its cells,
      and was found to be benign or malignant.[^data] Boosted trees tell the two apart with an
      AUC of {{ metrics.scores.value }} on held-out rows. This report asks how the model's
      answer moves with each score.

      [^data]: Wisconsin breast cancer data, collected and labelled by W. H. Wolberg. From the
          UCI Machine Learning Repository (CC BY 4.0), by way of R's MASS package.
  - tuning
  - metrics
  - sensitivity: {quantiles: [0.2, 0.4, 0.6, 0.8, 1.0], smooth: true}
