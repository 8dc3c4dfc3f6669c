# Model-written, as are its ground truth and its reference plan.
id: two_bedroom_apt_01
group: medium
title: Two-bedroom apartment
prompt: >-
  A friend and I are buying a flat together. We need two bedrooms, each between 10 and 15 m², and
  one bathroom of at least 4.5 m². We will share a living room of 18 to 28 m² and a kitchen of at
  least 7 m². The kitchen should be beside the living room. There should be one hallway, and it
  must adjoin the living room, the bathroom and a bedroom.
ground_truth:
  nodes:
    - {id: "1", type: Bedroom, required: true, count: 2, min_area: 10, max_area: 15}
    - {id: "2", type: Bathroom, required: true, count: 1, min_area: 4.5}
    - {id: "3", type: LivingRoom, required: true, count: 1, min_area: 18, max_area: 28}
    - {id: "4", type: Kitchen, required: true, count: 1, min_area: 7}
    - {id: "5", type: Hallway, required: true, count: 1}
  edges:
    - {from: Kitchen, to: LivingRoom, type: adjacent, required: true}
    - {from: Hallway, to: LivingRoom, type: adjacent, required: true}
    - {from: Hallway, to: Bathroom, type: adjacent, required: true}
    - {from: Hallway, to: Bedroom, type: adjacent, required: true}
reference:
  rooms:
    - {id: living, type: LivingRoom, rect: [0, 0, 5.6, 4]}
    - {id: kitchen, type: Kitchen, rect: [5.6, 0, 3, 4]}
    - {id: hall, type: Hallway, rect: [0, 4, 8.6, 1.2]}
    - {id: bed1, type: Bedroom, rect: [0, 5.2, 3.4, 3.6]}
    - {id: bath, type: Bathroom, rect: [3.4, 5.2, 1.8, 3.6]}
    - {id: bed2, type: Bedroom, rect: [5.2, 5.2, 3.4, 3.6]}
  doors:
    - {between: [outside, hall]}
    - {between: [hall, living]}
    - {between: [living, kitchen]}
    - {between: [hall, bed1]}
    - {between: [hall, bath]}
    - {between: [hall, bed2]}
