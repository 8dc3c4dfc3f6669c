# Model-written, as are its ground truth and its reference plan.
id: three_bed_family_townhouse_01
group: medium
title: Three-bedroom townhouse
prompt: >-
  Our plot is a narrow one in a terraced row, so we expect two storeys. Downstairs we picture a
  living room of 18 to 28 m², a dining room of at least 9 m², a kitchen of 8 to 14 m² and one
  toilet of at most 4 m². The dining room should adjoin both the living room and the kitchen.
  Upstairs we need three bedrooms of 8 to 16 m² each and one bathroom of at least 4.5 m². The
  bathroom should be next to a bedroom. Our twins want to be neighbours, so put one bedroom next
  to another bedroom.
ground_truth:
  nodes:
    - {id: "1", type: LivingRoom, required: true, count: 1, min_area: 18, max_area: 28, level: 0}
    - {id: "2", type: DiningRoom, required: true, count: 1, min_area: 9, level: 0}
    - {id: "3", type: Kitchen, required: true, count: 1, min_area: 8, max_area: 14, level: 0}
    - {id: "4", type: Toilet, required: true, count: 1, max_area: 4, level: 0}
    - {id: "5", type: Bedroom, required: true, count: 3, min_area: 8, max_area: 16, level: 1}
    - {id: "6", type: Bathroom, required: true, count: 1, min_area: 4.5, level: 1}
  edges:
    - {from: DiningRoom, to: LivingRoom, type: adjacent, required: true}
    - {from: DiningRoom, to: Kitchen, type: adjacent, required: true}
    - {from: Bathroom, to: Bedroom, type: adjacent, required: true}
    - {from: Bedroom, to: Bedroom, type: adjacent, required: true}
  constraints: {levels: 2}
reference:
  rooms:
    - {id: living, type: LivingRoom, rect: [0, 0, 4, 6]}
    - {id: hall, type: Hallway, rect: [4, 0, 2, 4.6]}
    - {id: wc, type: Toilet, rect: [4, 4.6, 2, 1.4]}
    - {id: dining, type: DiningRoom, rect: [0, 6, 3, 3.6]}
    - {id: kitchen, type: Kitchen, rect: [3, 6, 3, 3.6]}
    - {id: bed1, type: Bedroom, rect: [0, 0, 4, 3.8], level: 1}
    - {id: bath, type: Bathroom, rect: [0, 3.8, 2.4, 2.2], level: 1}
    - {id: stairs, type: Stairs, rect: [4, 0, 2, 3.8], level: 1}
    - {id: landing, type: Hallway, rect: [2.4, 3.8, 3.6, 2.2], level: 1}
    - {id: bed2, type: Bedroom, rect: [0, 6, 3.3, 3.6], level: 1}
    - {id: bed3, type: Bedroom, rect: [3.3, 6, 2.7, 3.6], level: 1}
  doors:
    - {between: [outside, hall]}
    - {between: [hall, living]}
    - {between: [hall, wc]}
    - {between: [living, dining], open: true}
    - {between: [dining, kitchen]}
    - {between: [hall, stairs]}
    - {between: [stairs, landing], open: true}
    - {between: [landing, bed1]}
    - {between: [landing, bath]}
    - {between: [landing, bed2]}
    - {between: [landing, bed3]}
