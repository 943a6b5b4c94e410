graph [
  node [
    id 0
    label "41"
  ]
  node [
    id 1
    label "17"
  ]
  node [
    id 2
    label "66"
  ]
  node [
    id 3
    label "23"
  ]
  node [
    id 4
    label "5"
  ]
  edge [
    source 0
    target 1
    weight 7
  ]
  edge [
    source 1
    target 2
    weight 3
  ]
  edge [
    source 1
    target 3
    weight 9
  ]
  edge [
    source 2
    target 3
    weight 4
  ]
  edge [
    source 3
    target 4
    weight 12
  ]
]
