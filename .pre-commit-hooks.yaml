- id: sevenfold-check
  name: sevenfold check
  description: Fail on agent memory that is cut off, over its budget, unloadable, or holds a secret.
  entry: sevenfold check --repository
  language: python
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
