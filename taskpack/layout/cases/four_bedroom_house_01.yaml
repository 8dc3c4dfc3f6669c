# Model-written, as are its ground truth and its reference plan.
id: four_bedroom_house_01
group: complex
title: Four-bedroom house
prompt: >-
  With three children we need four bedrooms of 10 to 20 m² each and two bathrooms of at least 5 m²
  each. We want a living room of 25 to 40 m², a dining room of at least 12 m², a kitchen of 12 to
  20 m², a laundry of at least 4 m² and a garage of 18 to 36 m². The kitchen should adjoin the
  dining room and the laundry. We come in muddy, so the garage must adjoin the laundry. The living
  room belongs beside the dining room. At least one bedroom needs a bathroom next to it.
ground_truth:
  nodes:
    - {id: "1", type: Bedroom, required: true, count: 4, min_area: 10, max_area: 20}
    - {id: "2", type: Bathroom, required: true, count: 2, min_area: 5}
    - {id: "3", type: LivingRoom, required: true, count: 1, min_area: 25, max_area: 40}
    - {id: "4", type: DiningRoom, required: true, count: 1, min_area: 12}
    - {id: "5", type: Kitchen, required: true, count: 1, min_area: 12, max_area: 20}
    - {id: "6", type: Laundry, required: true, count: 1, min_area: 4}
    - {id: "7", type: Garage, required: true, count: 1, min_area: 18, max_area: 36}
  edges:
    - {from: Kitchen, to: DiningRoom, type: adjacent, required: true}
    - {from: Kitchen, to: Laundry, type: adjacent, required: true}
    - {from: Garage, to: Laundry, type: adjacent, required: true}
    - {from: LivingRoom, to: DiningRoom, type: adjacent, required: true}
    - {from: Bedroom, to: Bathroom, type: adjacent, required: true}
reference:
  rooms:
    - {id: living, type: LivingRoom, rect: [0, 0, 6.4, 4.6]}
    - {id: dining, type: DiningRoom, rect: [6.4, 0, 3.2, 4.6]}
    - {id: kitchen, type: Kitchen, rect: [9.6, 0, 3.4, 4.6]}
    - {id: laundry, type: Laundry, rect: [13, 0, 1.6, 4.6]}
    - {id: garage, type: Garage, rect: [14.6, -1.4, 3.6, 6]}
    - {id: hall, type: Hallway, rect: [0, 4.6, 18.2, 1.2]}
    - {id: bed1, type: Bedroom, rect: [0, 5.8, 4.4, 3.8]}
    - {id: bath1, type: Bathroom, rect: [4.4, 5.8, 2, 3.8]}
    - {id: bed2, type: Bedroom, rect: [6.4, 5.8, 3.2, 3.8]}
    - {id: bed3, type: Bedroom, rect: [9.6, 5.8, 3.2, 3.8]}
    - {id: bath2, type: Bathroom, rect: [12.8, 5.8, 2, 3.8]}
    - {id: bed4, type: Bedroom, rect: [14.8, 5.8, 3.4, 3.8]}
  doors:
    - {between: [outside, hall]}
    - {between: [outside, garage]}
    - {between: [hall, living]}
    - {between: [living, dining], open: true}
    - {between: [dining, kitchen]}
    - {between: [hall, kitchen]}
    - {between: [kitchen, laundry]}
    - {between: [laundry, garage]}
    - {between: [hall, bed1]}
    - {between: [bed1, bath1]}
    - {between: [hall, bed2]}
    - {between: [hall, bed3]}
    - {between: [hall, bath2]}
    - {between: [hall, bed4]}
