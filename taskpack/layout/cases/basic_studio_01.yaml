# Model-written, as are its ground truth and its reference plan.
id: basic_studio_01
group: simple
title: Basic studio
prompt: >-
  I am fitting out a studio to let. It needs one living room of 18 to 30 m², where the tenant also
  sleeps, so there is no bedroom. Add a kitchen of at least 4 m² and a bathroom of at least 3.5
  m². The kitchen should adjoin the living room, and the bathroom should adjoin the living room
  too.
ground_truth:
  nodes:
    - {id: "1", type: LivingRoom, required: true, count: 1, min_area: 18, max_area: 30}
    - {id: "2", type: Kitchen, required: true, count: 1, min_area: 4}
    - {id: "3", type: Bathroom, required: true, count: 1, min_area: 3.5}
  edges:
    - {from: Kitchen, to: LivingRoom, type: adjacent, required: true}
    - {from: Bathroom, to: LivingRoom, type: adjacent, required: true}
  constraints:
    room_counts: {Bedroom: 0}
reference:
  rooms:
    - {id: living, type: LivingRoom, rect: [0, 0, 5, 4.4]}
    - {id: kitchen, type: Kitchen, rect: [5, 0, 2.2, 2.4]}
    - {id: bath, type: Bathroom, rect: [5, 2.4, 2.2, 2]}
  doors:
    - {between: [outside, living]}
    - {between: [living, kitchen], open: true}
    - {between: [living, bath]}
