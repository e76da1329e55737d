title: Who develops hypertension, in a simulated cohort
data:
  path: ../../examples/hypertension/simulated.csv
  derive: {hypertension: "iif(outcome = 1, 'present', 'absent')"}
  target: hypertension
  positive: present
  features: [BPVar, age, bmi, totchol, heartrte]
  labels:
    BPVar: blood pressure above normal
    bmi: body mass index
    totchol: total cholesterol
    heartrte: heart rate
model:
  linear: {}
analyses:
  - roc
  - calibration
  - thresholds: {costs: {false_positive: 2, false_negative: 1}}
  - coefficients
