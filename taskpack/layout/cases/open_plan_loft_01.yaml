# Model-written, as are its ground truth and its reference plan.
id: open_plan_loft_01
group: medium
title: Open-plan loft
prompt: >-
  I have bought a floor of an old warehouse and want it to feel open. Give me a living room of 35
  to 55 m², a dining area of at least 12 m² and a kitchen of 10 to 18 m². They should flow
  together: the kitchen adjoins both the living room and the dining area, and the dining area
  adjoins the living room. I also need one bedroom of at least 14 m² and one bathroom of at least
  6 m². The bathroom goes next to the bedroom.
ground_truth:
  nodes:
    - {id: "1", type: LivingRoom, required: true, count: 1, min_area: 35, max_area: 55}
    - {id: "2", type: DiningRoom, required: true, count: 1, min_area: 12}
    - {id: "3", type: Kitchen, required: true, count: 1, min_area: 10, max_area: 18}
    - {id: "4", type: Bedroom, required: true, count: 1, min_area: 14}
    - {id: "5", type: Bathroom, required: true, count: 1, min_area: 6}
  edges:
    - {from: Kitchen, to: LivingRoom, type: adjacent, required: true}
    - {from: Kitchen, to: DiningRoom, type: adjacent, required: true}
    - {from: DiningRoom, to: LivingRoom, type: adjacent, required: true}
    - {from: Bathroom, to: Bedroom, type: adjacent, required: true}
reference:
  rooms:
    - {id: kitchen, type: Kitchen, rect: [0, 0, 4, 3.4]}
    - {id: dining, type: DiningRoom, rect: [0, 3.4, 4, 3.6]}
    - {id: living, type: LivingRoom, rect: [4, 0, 6, 7]}
    - {id: bedroom, type: Bedroom, rect: [10, 2.4, 3.8, 4.6]}
    - {id: bath, type: Bathroom, rect: [10, 0, 3.8, 2.4]}
  doors:
    - {between: [outside, living]}
    - {between: [living, kitchen], open: true}
    - {between: [living, dining], open: true}
    - {between: [kitchen, dining], open: true}
    - {between: [living, bedroom]}
    - {between: [bedroom, bath]}
