# Model-written, as are its ground truth and its reference plan.
id: balcony_apartment_01
group: special
title: Apartment with a balcony
prompt: >-
  The view is why we bought this flat. We want one balcony of 6 to 12 m², and the balcony must
  adjoin both the living room and the bedroom. Plan a living room of 18 to 28 m², one bedroom of
  11 to 16 m², a kitchen of at least 6 m² and a bathroom of at least 4 m². The kitchen should be
  next to the living room, and the bathroom next to the bedroom.
ground_truth:
  nodes:
    - {id: "1", type: Balcony, required: true, count: 1, min_area: 6, max_area: 12}
    - {id: "2", type: LivingRoom, required: true, count: 1, min_area: 18, max_area: 28}
    - {id: "3", type: Bedroom, required: true, count: 1, min_area: 11, max_area: 16}
    - {id: "4", type: Kitchen, required: true, count: 1, min_area: 6}
    - {id: "5", type: Bathroom, required: true, count: 1, min_area: 4}
  edges:
    - {from: Balcony, to: LivingRoom, type: adjacent, required: true}
    - {from: Balcony, to: Bedroom, type: adjacent, required: true}
    - {from: Kitchen, to: LivingRoom, type: adjacent, required: true}
    - {from: Bathroom, to: Bedroom, type: adjacent, required: true}
reference:
  rooms:
    - {id: balcony, type: Balcony, rect: [1.6, 0, 5.6, 1.6]}
    - {id: living, type: LivingRoom, rect: [0, 1.6, 5, 4.2]}
    - {id: bedroom, type: Bedroom, rect: [5, 1.6, 3.2, 4.2]}
    - {id: kitchen, type: Kitchen, rect: [0, 5.8, 3.4, 2.2]}
    - {id: entry, type: Entry, rect: [3.4, 5.8, 2.2, 2.2]}
    - {id: bath, type: Bathroom, rect: [5.6, 5.8, 2.6, 2.2]}
  doors:
    - {between: [outside, entry]}
    - {between: [entry, living]}
    - {between: [entry, bath]}
    - {between: [living, kitchen], open: true}
    - {between: [living, bedroom]}
    - {between: [living, balcony]}
    - {between: [bedroom, balcony]}
