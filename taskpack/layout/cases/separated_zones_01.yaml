# Model-written, as are its ground truth and its reference plan.
id: separated_zones_01
group: complex
title: Day and night zones
prompt: >-
  I work nights and sleep while the others are up, so we want the house in a day zone and a night
  zone. The day zone has a living room of 22 to 35 m², a dining room of at least 10 m² and a
  kitchen of at least 10 m². The dining room adjoins the living room and the kitchen, and the
  kitchen adjoins the living room. The night zone has three bedrooms of 10 to 16 m² each and two
  bathrooms of at least 4 m² each. Between the zones lies exactly one hallway of at most 14 m².
  The hallway adjoins the living room, a bedroom and a bathroom. One bedroom should also have a
  bathroom right beside it.
ground_truth:
  nodes:
    - {id: "1", type: LivingRoom, required: true, count: 1, min_area: 22, max_area: 35}
    - {id: "2", type: DiningRoom, required: true, count: 1, min_area: 10}
    - {id: "3", type: Kitchen, required: true, count: 1, min_area: 10}
    - {id: "4", type: Bedroom, required: true, count: 3, min_area: 10, max_area: 16}
    - {id: "5", type: Bathroom, required: true, count: 2, min_area: 4}
    - {id: "6", type: Hallway, required: true, count: 1, max_area: 14}
  edges:
    - {from: DiningRoom, to: LivingRoom, type: adjacent, required: true}
    - {from: DiningRoom, to: Kitchen, type: adjacent, required: true}
    - {from: Kitchen, to: LivingRoom, type: adjacent, required: true}
    - {from: Hallway, to: LivingRoom, type: adjacent, required: true}
    - {from: Hallway, to: Bedroom, type: adjacent, required: true}
    - {from: Hallway, to: Bathroom, type: adjacent, required: true}
    - {from: Bedroom, to: Bathroom, type: adjacent, required: true}
    - {from: Bedroom, to: LivingRoom, type: apart, required: true}
    - {from: Bedroom, to: DiningRoom, type: apart, required: true}
    - {from: Bedroom, to: Kitchen, type: apart, required: true}
reference:
  rooms:
    - {id: dining, type: DiningRoom, rect: [0, 0, 3.4, 4]}
    - {id: kitchen, type: Kitchen, rect: [0, 4, 3.4, 4]}
    - {id: living, type: LivingRoom, rect: [3.4, 0, 4.2, 8]}
    - {id: hall, type: Hallway, rect: [7.6, 3.4, 6, 1.2]}
    - {id: bath1, type: Bathroom, rect: [7.6, 0, 2, 3.4]}
    - {id: bed1, type: Bedroom, rect: [9.6, 0, 4, 3.4]}
    - {id: bath2, type: Bathroom, rect: [7.6, 4.6, 2, 3.4]}
    - {id: bed2, type: Bedroom, rect: [9.6, 4.6, 4, 3.4]}
    - {id: bed3, type: Bedroom, rect: [13.6, 1.8, 3.2, 4.4]}
  doors:
    - {between: [outside, living]}
    - {between: [living, dining], open: true}
    - {between: [dining, kitchen], open: true}
    - {between: [living, kitchen]}
    - {between: [living, hall]}
    - {between: [hall, bath1]}
    - {between: [hall, bed1]}
    - {between: [hall, bath2]}
    - {between: [hall, bed2]}
    - {between: [hall, bed3]}
