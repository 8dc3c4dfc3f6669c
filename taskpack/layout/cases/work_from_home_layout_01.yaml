# Model-written, as are its ground truth and its reference plan.
id: work_from_home_layout_01
group: special
title: Working from home
prompt: >-
  Clients visit me at home, and I want my work set apart from our private life. I need an office
  of 12 to 18 m², one entry of 4 to 9 m² and one toilet of at most 4 m² for visitors. The entry
  must adjoin the office, the toilet and the living room, so that no client walks through the
  house. For ourselves we want a living room of 20 to 32 m², a kitchen of at least 9 m², two
  bedrooms of at least 10 m² each and one bathroom of at least 5 m². The kitchen goes next to the
  living room, and the bathroom next to a bedroom.
ground_truth:
  nodes:
    - {id: "1", type: Office, required: true, count: 1, min_area: 12, max_area: 18}
    - {id: "2", type: Entry, required: true, count: 1, min_area: 4, max_area: 9}
    - {id: "3", type: Toilet, required: true, count: 1, max_area: 4}
    - {id: "4", type: LivingRoom, required: true, count: 1, min_area: 20, max_area: 32}
    - {id: "5", type: Kitchen, required: true, count: 1, min_area: 9}
    - {id: "6", type: Bedroom, required: true, count: 2, min_area: 10}
    - {id: "7", type: Bathroom, required: true, count: 1, min_area: 5}
  edges:
    - {from: Entry, to: Office, type: adjacent, required: true}
    - {from: Entry, to: Toilet, type: adjacent, required: true}
    - {from: Entry, to: LivingRoom, type: adjacent, required: true}
    - {from: Kitchen, to: LivingRoom, type: adjacent, required: true}
    - {from: Bathroom, to: Bedroom, type: adjacent, required: true}
    - {from: Office, to: Bedroom, type: apart, required: true}
reference:
  rooms:
    - {id: office, type: Office, rect: [0, 0, 3.4, 4.4]}
    - {id: entry, type: Entry, rect: [3.4, 0, 2, 3]}
    - {id: wc, type: Toilet, rect: [3.4, 3, 2, 1.4]}
    - {id: living, type: LivingRoom, rect: [5.4, 0, 5.8, 4.4]}
    - {id: kitchen, type: Kitchen, rect: [11.2, 0, 2.8, 4.4]}
    - {id: hall, type: Hallway, rect: [5.4, 4.4, 8.6, 1.2]}
    - {id: bed1, type: Bedroom, rect: [5.4, 5.6, 3.4, 3.6]}
    - {id: bath, type: Bathroom, rect: [8.8, 5.6, 1.8, 3.6]}
    - {id: bed2, type: Bedroom, rect: [10.6, 5.6, 3.4, 3.6]}
  doors:
    - {between: [outside, entry]}
    - {between: [entry, office]}
    - {between: [entry, wc]}
    - {between: [entry, living]}
    - {between: [living, kitchen], open: true}
    - {between: [living, hall]}
    - {between: [hall, bed1]}
    - {between: [hall, bath]}
    - {between: [hall, bed2]}
