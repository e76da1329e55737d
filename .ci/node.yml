# For npm, which installs axe-core and Mermaid.
channels: [conda-forge]
dependencies: [nodejs=26]
