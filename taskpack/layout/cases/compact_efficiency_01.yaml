# Model-written, as are its ground truth and its reference plan.
id: compact_efficiency_01
group: medium
title: Compact efficiency apartment
prompt: >-
  Every square metre costs a fortune here, so nothing may be larger than it has to be. I want a
  living room of 12 to 15 m², one bedroom of 7 to 9 m², a kitchen of 4 to 5.5 m², a bathroom of 3
  to 4 m² and one entry of at most 3 m². The living room must adjoin the entry, the kitchen and
  the bedroom. The bathroom must adjoin the entry and the bedroom.
ground_truth:
  nodes:
    - {id: "1", type: LivingRoom, required: true, count: 1, min_area: 12, max_area: 15}
    - {id: "2", type: Bedroom, required: true, count: 1, min_area: 7, max_area: 9}
    - {id: "3", type: Kitchen, required: true, count: 1, min_area: 4, max_area: 5.5}
    - {id: "4", type: Bathroom, required: true, count: 1, min_area: 3, max_area: 4}
    - {id: "5", type: Entry, required: true, count: 1, max_area: 3}
  edges:
    - {from: LivingRoom, to: Entry, type: adjacent, required: true}
    - {from: LivingRoom, to: Kitchen, type: adjacent, required: true}
    - {from: LivingRoom, to: Bedroom, type: adjacent, required: true}
    - {from: Bathroom, to: Entry, type: adjacent, required: true}
    - {from: Bathroom, to: Bedroom, type: adjacent, required: true}
reference:
  rooms:
    - {id: kitchen, type: Kitchen, rect: [0, 0, 2.6, 1.8]}
    - {id: entry, type: Entry, rect: [2.6, 0, 1.5, 1.8]}
    - {id: bath, type: Bathroom, rect: [4.1, 0, 2.1, 1.8]}
    - {id: living, type: LivingRoom, rect: [0, 1.8, 3.8, 3.5]}
    - {id: bedroom, type: Bedroom, rect: [3.8, 1.8, 2.4, 3.5]}
  doors:
    - {between: [outside, entry]}
    - {between: [entry, living]}
    - {between: [entry, bath]}
    - {between: [living, kitchen], open: true}
    - {between: [living, bedroom]}
