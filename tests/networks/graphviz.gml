graph [
  version 2
  directed 0
  bb "0,0,109,324"
  node [
    id 0
    name "41"
    label 41
    graphics [
      x 82
      y 306
      w 54
      H 36
    ]
    LabelGraphics [
      text 41
    ]
  ]
  node [
    id 1
    name "17"
    label 17
    graphics [
      x 82
      y 234
      w 54
      H 36
    ]
    LabelGraphics [
      text 17
    ]
  ]
  node [
    id 2
    name "66"
    label 66
    graphics [
      x 27
      y 162
      w 54
      H 36
    ]
    LabelGraphics [
      text 66
    ]
  ]
  node [
    id 3
    name "23"
    label 23
    graphics [
      x 82
      y 90
      w 54
      H 36
    ]
    LabelGraphics [
      text 23
    ]
  ]
  node [
    id 4
    name "5"
    label 5
    graphics [
      x 82
      y 18
      w 54
      H 36
    ]
    LabelGraphics [
      text 5
    ]
  ]
  edge [
    id 1
    source 0
    target 1
    weight 7
    graphics [
      Line [
        point [ x 82 y 287.7 ]
        point [ x 82 y 276.85 ]
        point [ x 82 y 262.92 ]
        point [ x 82 y 252.1 ]
      ]
    ]
  ]
  edge [
    id 2
    source 1
    target 2
    weight 3
    graphics [
      Line [
        point [ x 70.066 y 217.81 ]
        point [ x 60.84 y 206.07 ]
        point [ x 48.13 y 189.89 ]
        point [ x 38.911 y 178.16 ]
      ]
    ]
  ]
  edge [
    id 3
    source 1
    target 3
    weight 9
    graphics [
      Line [
        point [ x 82 y 215.87 ]
        point [ x 82 y 188.58 ]
        point [ x 82 y 135.52 ]
        point [ x 82 y 108.19 ]
      ]
    ]
  ]
  edge [
    id 4
    source 2
    target 3
    weight 4
    graphics [
      Line [
        point [ x 38.934 y 145.81 ]
        point [ x 48.16 y 134.07 ]
        point [ x 60.87 y 117.89 ]
        point [ x 70.089 y 106.16 ]
      ]
    ]
  ]
  edge [
    id 5
    source 3
    target 4
    weight 12
    graphics [
      Line [
        point [ x 82 y 71.697 ]
        point [ x 82 y 60.846 ]
        point [ x 82 y 46.917 ]
        point [ x 82 y 36.104 ]
      ]
    ]
  ]
]
