# Model-written, as are its ground truth and its reference plan.
id: one_bedroom_apt_01
group: simple
title: One-bedroom apartment
prompt: >-
  My partner and I want a flat with one bedroom of 11 to 16 m². We would like a living room of 16
  to 26 m², a separate kitchen of at least 6 m² and one bathroom of at least 4 m². Put the kitchen
  next to the living room. We want the bathroom next to the bedroom.
ground_truth:
  nodes:
    - {id: "1", type: Bedroom, required: true, count: 1, min_area: 11, max_area: 16}
    - {id: "2", type: LivingRoom, required: true, count: 1, min_area: 16, max_area: 26}
    - {id: "3", type: Kitchen, required: true, count: 1, min_area: 6}
    - {id: "4", type: Bathroom, required: true, count: 1, min_area: 4}
  edges:
    - {from: Kitchen, to: LivingRoom, type: adjacent, required: true}
    - {from: Bathroom, to: Bedroom, type: adjacent, required: true}
reference:
  rooms:
    - {id: living, type: LivingRoom, rect: [0, 0, 5, 4]}
    - {id: kitchen, type: Kitchen, rect: [0, 4, 3.8, 2.4]}
    - {id: bedroom, type: Bedroom, rect: [5, 0, 3.4, 4]}
    - {id: bath, type: Bathroom, rect: [3.8, 4, 2.6, 2.4]}
  doors:
    - {between: [outside, living]}
    - {between: [living, kitchen]}
    - {between: [living, bedroom]}
    - {between: [living, bath]}
