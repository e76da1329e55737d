title: Telling three penguin species apart
data:
  path: penguins.csv
  target: species
  test: {where: year = 2009}
  drop: [year]
  labels:
    bill_len: bill length
    bill_dep: bill depth
    flipper_len: flipper length
    body_mass: body mass
model:
  gbm: {trees: 60, splits: 2}
analyses:
  - text: |
      Adélie, chinstrap and gentoo penguins nest on three islands near Palmer Station.[^data] A model learns to
      tell them apart from the birds of 2007 and 2008, and is tested on those of 2009. Lengths are in
      millimetres, and mass is in grams.

      [^data]: Collected and labelled by Kristen Gorman and colleagues, Palmer Station Antarctica LTER (CC0).
  - summary
  - profile
  - drift
  - metrics
  - confusion
  - roc
  - calibration
  - compare:
      models:
        stumps: {gbm: {trees: 10, splits: 1}}
  - slices: {by: [island, sex]}
  - importance: {groups: {bill: [bill_len, bill_dep]}}
  - shap
  - interactions
  - pdp: {features: [bill_len, flipper_len, island], pairs: [[bill_len, flipper_len]]}
  - ale: {features: [bill_len, flipper_len]}
  - explain: {worst: 2}
