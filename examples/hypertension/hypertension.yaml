title: Time to hypertension in {{ params.cohort }}
params:
  file: simulated.csv
  cohort: a simulated cohort
data:
  path: "{{ params.file }}"
  where: outcome = 1
  target: time_outcome
  drop: [outcome]
  labels:
    time_outcome: years to hypertension
    BPVar: blood pressure above normal
    bmi: body mass index
    totchol: total cholesterol
    heartrte: heart rate
    cursmoke: current smoker
    cigpday: cigarettes per day
model:
  gbm: {trees: 200, splits: 2, learning_rate: 0.05}
  cv: {folds: 5}
analyses:
  - text: |
      Among the people in {{ params.cohort }} who developed hypertension, how long did it take?
      The model's strongest feature is `{{ importance.scores.feature }}`. The table `simulated.csv`
      is made up by a program, and a report on it says nothing about real people.
  - tuning
  - importance: {method: influence}
  - pdp: {grid: 99}
