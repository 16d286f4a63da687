# What the generators that ask other systems are told. Keep those that you use.
version: 1
pullRequest:
  - number: 7
    title: Add search
    branch: add-search
    target_branch: main
    head_sha: 4f2a9c1e07b3d5586a10c9f4e2b7d3a8c6e1f095
    labels: [preview]
scmProvider:
  - organization: example
    repository: shop
    url: https://git.example.com/example/shop.git
    branch: main
plugin:
  - parameters:
      - name: blue
clusterDecisionResource:
  - matchKey: clusterName
    decisions:
      - clusterName: in-cluster
