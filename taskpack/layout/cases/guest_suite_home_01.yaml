# Model-written, as are its ground truth and its reference plan.
id: guest_suite_home_01
group: complex
title: Home with a guest suite
prompt: >-
  Friends stay with us for weeks at a time. We need three bedrooms of 11 to 20 m² each, counting
  theirs, and two bathrooms of at least 4.5 m² each. We want one entry of 4 to 9 m², a living room
  of 22 to 34 m², a dining room of at least 10 m² and a kitchen of at least 10 m². So that
  visitors can come and go, their bedroom should adjoin the entry and have a bathroom beside it.
  The living room should adjoin the entry and the dining room. The kitchen goes next to the dining
  room.
ground_truth:
  nodes:
    - {id: "1", type: Bedroom, required: true, count: 3, min_area: 11, max_area: 20}
    - {id: "2", type: Bathroom, required: true, count: 2, min_area: 4.5}
    - {id: "3", type: Entry, required: true, count: 1, min_area: 4, max_area: 9}
    - {id: "4", type: LivingRoom, required: true, count: 1, min_area: 22, max_area: 34}
    - {id: "5", type: DiningRoom, required: true, count: 1, min_area: 10}
    - {id: "6", type: Kitchen, required: true, count: 1, min_area: 10}
  edges:
    - {from: Bedroom, to: Entry, type: adjacent, required: true}
    - {from: Bedroom, to: Bathroom, type: adjacent, required: true}
    - {from: LivingRoom, to: Entry, type: adjacent, required: true}
    - {from: LivingRoom, to: DiningRoom, type: adjacent, required: true}
    - {from: Kitchen, to: DiningRoom, type: adjacent, required: true}
reference:
  rooms:
    - {id: guest, type: GuestBedroom, rect: [0, 0, 3.4, 4]}
    - {id: guestbath, type: Bathroom, rect: [0, 4, 3.4, 1.8]}
    - {id: entry, type: Entry, rect: [3.4, 0, 2, 4]}
    - {id: living, type: LivingRoom, rect: [5.4, 0, 6.4, 4]}
    - {id: dining, type: DiningRoom, rect: [11.8, 0, 3.4, 4]}
    - {id: kitchen, type: Kitchen, rect: [11.8, 4, 3.4, 5]}
    - {id: hall, type: Hallway, rect: [3.4, 4, 8.4, 1.2]}
    - {id: bed1, type: Bedroom, rect: [3.4, 5.2, 3.4, 3.8]}
    - {id: bath, type: Bathroom, rect: [6.8, 5.2, 1.8, 3.8]}
    - {id: bed2, type: Bedroom, rect: [8.6, 5.2, 3.2, 3.8]}
  doors:
    - {between: [outside, entry]}
    - {between: [entry, guest]}
    - {between: [guest, guestbath]}
    - {between: [entry, living]}
    - {between: [living, dining], open: true}
    - {between: [dining, kitchen]}
    - {between: [entry, hall], open: true}
    - {between: [hall, kitchen]}
    - {between: [hall, bed1]}
    - {between: [hall, bath]}
    - {between: [hall, bed2]}
