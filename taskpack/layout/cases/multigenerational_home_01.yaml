# Model-written, as are its ground truth and its reference plan.
id: multigenerational_home_01
group: complex
title: Multigenerational home
prompt: >-
  Three generations will live here. We need four bedrooms of 11 to 20 m² each and three bathrooms
  of 4 to 9 m² each. Everyone gathers in a living room of 26 to 40 m², and the grandparents have a
  family room of at least 12 m² for quiet evenings. Their bedroom must adjoin the family room and
  a bathroom. We cook together, so we want a kitchen of at least 14 m², a dining room of at least
  14 m² and a pantry of 3 to 8 m². The kitchen should adjoin the dining room and the pantry. The
  living room should adjoin the dining room and the family room.
ground_truth:
  nodes:
    - {id: "1", type: Bedroom, required: true, count: 4, min_area: 11, max_area: 20}
    - {id: "2", type: Bathroom, required: true, count: 3, min_area: 4, max_area: 9}
    - {id: "3", type: LivingRoom, required: true, count: 1, min_area: 26, max_area: 40}
    - {id: "4", type: FamilyRoom, required: true, count: 1, min_area: 12}
    - {id: "5", type: Kitchen, required: true, count: 1, min_area: 14}
    - {id: "6", type: DiningRoom, required: true, count: 1, min_area: 14}
    - {id: "7", type: Pantry, required: true, count: 1, min_area: 3, max_area: 8}
  edges:
    - {from: Bedroom, to: FamilyRoom, type: adjacent, required: true}
    - {from: Bedroom, to: Bathroom, type: adjacent, required: true}
    - {from: Kitchen, to: DiningRoom, type: adjacent, required: true}
    - {from: Kitchen, to: Pantry, type: adjacent, required: true}
    - {from: LivingRoom, to: DiningRoom, type: adjacent, required: true}
    - {from: LivingRoom, to: FamilyRoom, type: adjacent, required: true}
reference:
  rooms:
    - {id: family, type: FamilyRoom, rect: [0, 0, 4, 4.6]}
    - {id: living, type: LivingRoom, rect: [4, 0, 6.4, 4.6]}
    - {id: dining, type: DiningRoom, rect: [10.4, 0, 3.6, 4.6]}
    - {id: kitchen, type: Kitchen, rect: [14, 0, 3.8, 4.6]}
    - {id: pantry, type: Pantry, rect: [17.8, 0, 1.6, 4.6]}
    - {id: bed1, type: Bedroom, rect: [0, 4.6, 4, 3.4]}
    - {id: bath1, type: Bathroom, rect: [0, 8, 4, 1.6]}
    - {id: hall, type: Hallway, rect: [4, 4.6, 15.4, 1.2]}
    - {id: bed2, type: Bedroom, rect: [4, 5.8, 3.6, 3.8]}
    - {id: bath2, type: Bathroom, rect: [7.6, 5.8, 2, 3.8]}
    - {id: bed3, type: Bedroom, rect: [9.6, 5.8, 3.4, 3.8]}
    - {id: bed4, type: Bedroom, rect: [13, 5.8, 4.4, 3.8]}
    - {id: bath3, type: Bathroom, rect: [17.4, 5.8, 2, 3.8]}
  doors:
    - {between: [outside, hall]}
    - {between: [outside, living]}
    - {between: [living, family]}
    - {between: [family, bed1]}
    - {between: [bed1, bath1]}
    - {between: [living, dining], open: true}
    - {between: [dining, kitchen]}
    - {between: [kitchen, pantry]}
    - {between: [hall, living]}
    - {between: [hall, kitchen]}
    - {between: [hall, bed2]}
    - {between: [hall, bath2]}
    - {between: [hall, bed3]}
    - {between: [hall, bed4]}
    - {between: [bed4, bath3]}
