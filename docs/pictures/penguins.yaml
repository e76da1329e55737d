title: Three penguin species
data:
  path: ../../examples/penguins/penguins.csv
  target: species
  test: {where: year = 2009}
  drop: [year]
  labels: {bill_len: bill length, bill_dep: bill depth, flipper_len: flipper length, body_mass: body mass}
model:
  gbm: {trees: 60, splits: 2}
analyses:
  - summary
  - profile: {features: [species, bill_len, flipper_len]}
  - drift
  - metrics
  - confusion
  - importance: {groups: {bill: [bill_len, bill_dep]}}
