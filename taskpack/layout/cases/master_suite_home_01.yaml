# Model-written, as are its ground truth and its reference plan.
id: master_suite_home_01
group: medium
title: Home with a master suite
prompt: >-
  Our children have left, and we want some comfort. Plan two bedrooms of 12 to 24 m² each, the
  larger for us, and two bathrooms of at least 5 m² each. There is to be one walk-in closet of 4
  to 8 m². Our bedroom must adjoin the closet and a bathroom, and the closet must share a wall
  with that bathroom. We also need a living room of at least 22 m² and a kitchen of at least 10
  m². The kitchen should be next to the living room.
ground_truth:
  nodes:
    - {id: "1", type: Bedroom, required: true, count: 2, min_area: 12, max_area: 24}
    - {id: "2", type: Bathroom, required: true, count: 2, min_area: 5}
    - {id: "3", type: Closet, required: true, count: 1, min_area: 4, max_area: 8}
    - {id: "4", type: LivingRoom, required: true, count: 1, min_area: 22}
    - {id: "5", type: Kitchen, required: true, count: 1, min_area: 10}
  edges:
    - {from: Bedroom, to: Closet, type: adjacent, required: true}
    - {from: Bedroom, to: Bathroom, type: adjacent, required: true}
    - {from: Closet, to: Bathroom, type: adjacent, required: true}
    - {from: Kitchen, to: LivingRoom, type: adjacent, required: true}
reference:
  rooms:
    - {id: kitchen, type: Kitchen, rect: [0, 0, 3.4, 4.6]}
    - {id: living, type: LivingRoom, rect: [3.4, 0, 5.6, 4.6]}
    - {id: bed2, type: Bedroom, rect: [0, 4.6, 4.6, 3]}
    - {id: bath2, type: Bathroom, rect: [4.6, 4.6, 2.2, 3]}
    - {id: hall, type: Hallway, rect: [6.8, 4.6, 2.2, 3]}
    - {id: master, type: MasterBedroom, rect: [9, 0, 4.6, 4.6]}
    - {id: closet, type: Closet, rect: [9, 4.6, 2, 3]}
    - {id: ensuite, type: Ensuite, rect: [11, 4.6, 2.6, 3]}
  doors:
    - {between: [outside, hall]}
    - {between: [hall, living]}
    - {between: [living, kitchen], open: true}
    - {between: [living, bed2]}
    - {between: [hall, bath2]}
    - {between: [living, master]}
    - {between: [master, closet]}
    - {between: [master, ensuite]}
