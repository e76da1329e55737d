title: Years to hypertension, in a simulated cohort
data:
  path: ../../examples/hypertension/simulated.csv
  where: outcome = 1
  target: time_outcome
  features: [BPVar, age, bmi, totchol, heartrte]
  labels:
    time_outcome: years to hypertension
    BPVar: blood pressure above normal
    bmi: body mass index
    totchol: total cholesterol
    heartrte: heart rate
model:
  gbm: {trees: 200, splits: 2, learning_rate: 0.05}
  cv: {folds: 5}
analyses:
  - residuals
  - compare: {models: {linear: {linear: {}}, ten stumps: {gbm: {trees: 10, splits: 1}}}}
  - slices: {by: age}
  - shap: {rows: 150}
  - interactions: {features: [BPVar, age, bmi, totchol]}
  - pdp: {features: [BPVar, age, heartrte], pairs: [[BPVar, age]], bands: true}
  - ale: {features: [BPVar, age, heartrte], bands: true}
  - explain: {worst: 1}
  - predictions
