# Model-written, as are its ground truth and its reference plan.
id: home_office_layout_01
group: special
title: Home with an office
prompt: >-
  I do the books for our business from home, and like to stay near the family. Give me an office
  of 8 to 14 m², and put the office next to the living room. We want one living room of 18 to 30
  m² and a kitchen of at least 8 m². The kitchen should adjoin the living room. We also need two
  bedrooms of at least 10 m² each and one bathroom of at least 4.5 m². The bathroom should be
  beside a bedroom.
ground_truth:
  nodes:
    - {id: "1", type: Office, required: true, count: 1, min_area: 8, max_area: 14}
    - {id: "2", type: LivingRoom, required: true, count: 1, min_area: 18, max_area: 30}
    - {id: "3", type: Kitchen, required: true, count: 1, min_area: 8}
    - {id: "4", type: Bedroom, required: true, count: 2, min_area: 10}
    - {id: "5", type: Bathroom, required: true, count: 1, min_area: 4.5}
  edges:
    - {from: Office, to: LivingRoom, type: adjacent, required: true}
    - {from: Kitchen, to: LivingRoom, type: adjacent, required: true}
    - {from: Bathroom, to: Bedroom, type: adjacent, required: true}
reference:
  rooms:
    - {id: office, type: Office, rect: [0, 0, 2.6, 4]}
    - {id: living, type: LivingRoom, rect: [2.6, 0, 5.2, 4]}
    - {id: kitchen, type: Kitchen, rect: [7.8, 0, 2.6, 4]}
    - {id: hall, type: Hallway, rect: [0, 4, 10.4, 1.2]}
    - {id: bed1, type: Bedroom, rect: [0, 5.2, 4.4, 3.2]}
    - {id: bath, type: Bathroom, rect: [4.4, 5.2, 2, 3.2]}
    - {id: bed2, type: Bedroom, rect: [6.4, 5.2, 4, 3.2]}
  doors:
    - {between: [outside, hall]}
    - {between: [hall, living]}
    - {between: [living, office]}
    - {between: [living, kitchen]}
    - {between: [hall, bed1]}
    - {between: [hall, bath]}
    - {between: [hall, bed2]}
