# Model-written, as are its ground truth and its reference plan.
id: single_floor_accessible_01
group: special
title: Accessible single-floor home
prompt: >-
  My husband uses a wheelchair, so we want everything on one floor, with space to turn. We need
  two bedrooms of 14 to 22 m² each and two bathrooms of 7 to 12 m² each. We want a living room of
  24 to 36 m², a kitchen of at least 13 m² and exactly one hallway, a wide one, of 10 to 22 m².
  The hallway must adjoin the living room, the kitchen, a bedroom and a bathroom. His bedroom must
  have a bathroom right beside it. The kitchen should be next to the living room.
ground_truth:
  nodes:
    - {id: "1", type: Bedroom, required: true, count: 2, min_area: 14, max_area: 22}
    - {id: "2", type: Bathroom, required: true, count: 2, min_area: 7, max_area: 12}
    - {id: "3", type: LivingRoom, required: true, count: 1, min_area: 24, max_area: 36}
    - {id: "4", type: Kitchen, required: true, count: 1, min_area: 13}
    - {id: "5", type: Hallway, required: true, count: 1, min_area: 10, max_area: 22}
  edges:
    - {from: Hallway, to: LivingRoom, type: adjacent, required: true}
    - {from: Hallway, to: Kitchen, type: adjacent, required: true}
    - {from: Hallway, to: Bedroom, type: adjacent, required: true}
    - {from: Hallway, to: Bathroom, type: adjacent, required: true}
    - {from: Bedroom, to: Bathroom, type: adjacent, required: true}
    - {from: Kitchen, to: LivingRoom, type: adjacent, required: true}
  constraints: {levels: 1}
reference:
  rooms:
    - {id: living, type: LivingRoom, rect: [0, 0, 6.6, 4.4]}
    - {id: kitchen, type: Kitchen, rect: [6.6, 0, 3.8, 4.4]}
    - {id: bath2, type: Bathroom, rect: [10.4, 0, 2.4, 4.4]}
    - {id: hall, type: Hallway, rect: [0, 4.4, 12.8, 1.6]}
    - {id: bed1, type: Bedroom, rect: [0, 6, 5.2, 4]}
    - {id: bath1, type: Bathroom, rect: [5.2, 6, 2.8, 4]}
    - {id: bed2, type: Bedroom, rect: [8, 6, 4.8, 4]}
  doors:
    - {between: [outside, hall]}
    - {between: [hall, living]}
    - {between: [living, kitchen], open: true}
    - {between: [hall, kitchen]}
    - {between: [hall, bath2]}
    - {between: [hall, bed1]}
    - {between: [bed1, bath1]}
    - {between: [hall, bed2]}
