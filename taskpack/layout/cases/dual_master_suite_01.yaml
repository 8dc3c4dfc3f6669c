# Model-written, as are its ground truth and its reference plan.
id: dual_master_suite_01
group: complex
title: Two master suites
prompt: >-
  My sister and I will share this house as equals. We want two bedrooms of 16 to 22 m² each, two
  bathrooms of 6 to 10 m² each and two closets of 3 to 7 m² each. Each bedroom must adjoin its own
  bathroom and its own closet. We meet in the middle, in a living room of 26 to 40 m², so each
  bedroom should adjoin the living room. We also need a kitchen of at least 12 m² and a dining
  room of at least 10 m². The kitchen should adjoin the living room and the dining room.
ground_truth:
  nodes:
    - {id: "1", type: Bedroom, required: true, count: 2, min_area: 16, max_area: 22}
    - {id: "2", type: Bathroom, required: true, count: 2, min_area: 6, max_area: 10}
    - {id: "3", type: Closet, required: true, count: 2, min_area: 3, max_area: 7}
    - {id: "4", type: LivingRoom, required: true, count: 1, min_area: 26, max_area: 40}
    - {id: "5", type: Kitchen, required: true, count: 1, min_area: 12}
    - {id: "6", type: DiningRoom, required: true, count: 1, min_area: 10}
  edges:
    - {from: Bedroom, to: Bathroom, type: adjacent, required: true, own: true}
    - {from: Bedroom, to: Closet, type: adjacent, required: true, own: true}
    - {from: Bedroom, to: LivingRoom, type: adjacent, required: true, each: true}
    - {from: Kitchen, to: LivingRoom, type: adjacent, required: true}
    - {from: Kitchen, to: DiningRoom, type: adjacent, required: true}
reference:
  rooms:
    - {id: bed1, type: MasterBedroom, rect: [0, 0, 4.2, 4.6]}
    - {id: bath1, type: Bathroom, rect: [0, 4.6, 2.4, 3.4]}
    - {id: closet1, type: Closet, rect: [2.4, 4.6, 1.8, 3.4]}
    - {id: living, type: LivingRoom, rect: [4.2, 0, 7.2, 4.6]}
    - {id: kitchen, type: Kitchen, rect: [4.2, 4.6, 3.8, 3.4]}
    - {id: dining, type: DiningRoom, rect: [8, 4.6, 3.4, 3.4]}
    - {id: bed2, type: MasterBedroom, rect: [11.4, 0, 4.2, 4.6]}
    - {id: closet2, type: Closet, rect: [11.4, 4.6, 1.8, 3.4]}
    - {id: bath2, type: Bathroom, rect: [13.2, 4.6, 2.4, 3.4]}
  doors:
    - {between: [outside, living]}
    - {between: [living, bed1]}
    - {between: [bed1, bath1]}
    - {between: [bed1, closet1]}
    - {between: [living, bed2]}
    - {between: [bed2, bath2]}
    - {between: [bed2, closet2]}
    - {between: [living, kitchen]}
    - {between: [living, dining], open: true}
    - {between: [kitchen, dining], open: true}
