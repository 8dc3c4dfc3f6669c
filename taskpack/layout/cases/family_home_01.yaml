# Model-written, as are its ground truth and its reference plan.
id: family_home_01
group: medium
title: Family home
prompt: >-
  We are a family of four. We need three bedrooms of 10 to 18 m² each and two bathrooms of at
  least 4 m² each. For the daytime we want a living room of 20 to 32 m², a dining room of at least
  10 m² and a kitchen of at least 10 m². The dining room should adjoin both the kitchen and the
  living room. At least one bedroom should have a bathroom next to it. We would also like a
  laundry of at most 7 m², and the laundry should be beside the kitchen.
ground_truth:
  nodes:
    - {id: "1", type: Bedroom, required: true, count: 3, min_area: 10, max_area: 18}
    - {id: "2", type: Bathroom, required: true, count: 2, min_area: 4}
    - {id: "3", type: LivingRoom, required: true, count: 1, min_area: 20, max_area: 32}
    - {id: "4", type: DiningRoom, required: true, count: 1, min_area: 10}
    - {id: "5", type: Kitchen, required: true, count: 1, min_area: 10}
    - {id: "6", type: Laundry, required: true, count: 1, max_area: 7}
  edges:
    - {from: DiningRoom, to: Kitchen, type: adjacent, required: true}
    - {from: DiningRoom, to: LivingRoom, type: adjacent, required: true}
    - {from: Bedroom, to: Bathroom, type: adjacent, required: true}
    - {from: Laundry, to: Kitchen, type: adjacent, required: true}
reference:
  rooms:
    - {id: living, type: LivingRoom, rect: [0, 0, 6, 4]}
    - {id: dining, type: DiningRoom, rect: [6, 0, 3.2, 4]}
    - {id: kitchen, type: Kitchen, rect: [9.2, 0, 3.2, 4]}
    - {id: laundry, type: Laundry, rect: [12.4, 0, 1.6, 4]}
    - {id: hall, type: Hallway, rect: [0, 4, 14, 1.2]}
    - {id: bed1, type: Bedroom, rect: [0, 5.2, 4, 3.8]}
    - {id: bath1, type: Bathroom, rect: [4, 5.2, 1.8, 3.8]}
    - {id: bed2, type: Bedroom, rect: [5.8, 5.2, 3.2, 3.8]}
    - {id: bath2, type: Bathroom, rect: [9, 5.2, 1.8, 3.8]}
    - {id: bed3, type: Bedroom, rect: [10.8, 5.2, 3.2, 3.8]}
  doors:
    - {between: [outside, hall]}
    - {between: [hall, living]}
    - {between: [living, dining], open: true}
    - {between: [dining, kitchen]}
    - {between: [kitchen, laundry]}
    - {between: [hall, kitchen]}
    - {between: [hall, bed1]}
    - {between: [bed1, bath1]}
    - {between: [hall, bed2]}
    - {between: [hall, bath2]}
    - {between: [hall, bed3]}
