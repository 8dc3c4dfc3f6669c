# Model-written, as are its ground truth and its reference plan.
id: student_apartment_01
group: simple
title: Student apartment
prompt: >-
  This is for a student on a tight budget, so keep it minimal, with no living room. There is one
  bedroom of 9 to 13 m², a kitchen of 3 to 6 m² and a bathroom of 2.5 to 4 m². The kitchen must be
  next to the bedroom. To keep the pipes short, the bathroom must share a wall with the kitchen.
ground_truth:
  nodes:
    - {id: "1", type: Bedroom, required: true, count: 1, min_area: 9, max_area: 13}
    - {id: "2", type: Kitchen, required: true, count: 1, min_area: 3, max_area: 6}
    - {id: "3", type: Bathroom, required: true, count: 1, min_area: 2.5, max_area: 4}
  edges:
    - {from: Kitchen, to: Bedroom, type: adjacent, required: true}
    - {from: Bathroom, to: Kitchen, type: adjacent, required: true}
  constraints:
    room_counts: {LivingRoom: 0}
reference:
  rooms:
    - {id: bedroom, type: Bedroom, rect: [0, 0, 3.6, 3]}
    - {id: kitchen, type: Kitchen, rect: [0, 3, 2.1, 2.2]}
    - {id: bath, type: Bathroom, rect: [2.1, 3, 1.5, 2.2]}
  doors:
    - {between: [outside, kitchen]}
    - {between: [kitchen, bedroom]}
    - {between: [kitchen, bath]}
