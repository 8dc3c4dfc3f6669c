# Model-written, as are its ground truth and its reference plan.
id: luxury_penthouse_01
group: special
title: Luxury penthouse
prompt: >-
  This is the top floor of a tower, and it should feel generous. I want a living room of 45 to 70
  m², a dining room of at least 18 m², a kitchen of 16 to 28 m², a study of 12 to 20 m² and one
  terrace of at least 20 m². The terrace must adjoin the living room and the dining room. The
  living room should adjoin the study and the dining room, and the kitchen should adjoin the
  dining room. Plan three bedrooms of 15 to 30 m² each, three bathrooms of at least 6 m² each and
  one dressing room of at least 6 m². My bedroom must adjoin the dressing room and a bathroom. The
  terrace is to be the only balcony, and the dressing room the only closet.
ground_truth:
  nodes:
    - {id: "1", type: LivingRoom, required: true, count: 1, min_area: 45, max_area: 70}
    - {id: "2", type: DiningRoom, required: true, count: 1, min_area: 18}
    - {id: "3", type: Kitchen, required: true, count: 1, min_area: 16, max_area: 28}
    - {id: "4", type: Study, required: true, count: 1, min_area: 12, max_area: 20}
    - {id: "5", type: Terrace, required: true, count: 1, min_area: 20}
    - {id: "6", type: Bedroom, required: true, count: 3, min_area: 15, max_area: 30}
    - {id: "7", type: Bathroom, required: true, count: 3, min_area: 6}
    - {id: "8", type: DressingRoom, required: true, count: 1, min_area: 6}
  edges:
    - {from: Terrace, to: LivingRoom, type: adjacent, required: true}
    - {from: Terrace, to: DiningRoom, type: adjacent, required: true}
    - {from: LivingRoom, to: Study, type: adjacent, required: true}
    - {from: LivingRoom, to: DiningRoom, type: adjacent, required: true}
    - {from: Kitchen, to: DiningRoom, type: adjacent, required: true}
    - {from: Bedroom, to: DressingRoom, type: adjacent, required: true}
    - {from: Bedroom, to: Bathroom, type: adjacent, required: true}
reference:
  rooms:
    - {id: terrace, type: Terrace, rect: [3.4, 0, 14, 2.6]}
    - {id: study, type: Study, rect: [0, 2.6, 3.4, 5.4]}
    - {id: living, type: LivingRoom, rect: [3.4, 2.6, 10, 5.4]}
    - {id: dining, type: DiningRoom, rect: [13.4, 2.6, 4, 5.4]}
    - {id: kitchen, type: Kitchen, rect: [17.4, 2.6, 4, 5.4]}
    - {id: hall, type: Hallway, rect: [2.6, 8, 18.8, 1.4]}
    - {id: dressing, type: DressingRoom, rect: [0, 8, 2.6, 2.8]}
    - {id: bath1, type: Ensuite, rect: [0, 10.8, 2.6, 3]}
    - {id: master, type: MasterBedroom, rect: [2.6, 9.4, 6, 4.4]}
    - {id: bed2, type: Bedroom, rect: [8.6, 9.4, 4.4, 4.4]}
    - {id: bath2, type: Ensuite, rect: [13, 9.4, 2, 4.4]}
    - {id: bed3, type: Bedroom, rect: [15, 9.4, 4.4, 4.4]}
    - {id: bath3, type: Bathroom, rect: [19.4, 9.4, 2, 4.4]}
  doors:
    - {between: [outside, hall]}
    - {between: [hall, living]}
    - {between: [living, study]}
    - {between: [living, dining], open: true}
    - {between: [dining, kitchen]}
    - {between: [hall, kitchen]}
    - {between: [living, terrace]}
    - {between: [dining, terrace]}
    - {between: [hall, master]}
    - {between: [master, dressing]}
    - {between: [master, bath1]}
    - {between: [hall, bed2]}
    - {between: [bed2, bath2]}
    - {between: [hall, bed3]}
    - {between: [hall, bath3]}
