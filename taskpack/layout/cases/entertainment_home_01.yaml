# Model-written, as are its ground truth and its reference plan.
id: entertainment_home_01
group: special
title: Home for entertaining
prompt: >-
  We throw a party most weekends. We want a living room of 35 to 55 m², a media room of 16 to 28
  m², a bar of 5 to 10 m², a dining room of at least 16 m² and a kitchen of at least 14 m². The
  living room must adjoin the media room, the bar and the dining room. The kitchen must adjoin the
  dining room and the bar. Guests need one toilet of at most 5 m², and the toilet should be beside
  the media room. For ourselves, two bedrooms of at least 12 m² each and one bathroom of at least
  6 m² will do. Put the bathroom next to a bedroom.
ground_truth:
  nodes:
    - {id: "1", type: LivingRoom, required: true, count: 1, min_area: 35, max_area: 55}
    - {id: "2", type: MediaRoom, required: true, count: 1, min_area: 16, max_area: 28}
    - {id: "3", type: Bar, required: true, count: 1, min_area: 5, max_area: 10}
    - {id: "4", type: DiningRoom, required: true, count: 1, min_area: 16}
    - {id: "5", type: Kitchen, required: true, count: 1, min_area: 14}
    - {id: "6", type: Toilet, required: true, count: 1, max_area: 5}
    - {id: "7", type: Bedroom, required: true, count: 2, min_area: 12}
    - {id: "8", type: Bathroom, required: true, count: 1, min_area: 6}
  edges:
    - {from: LivingRoom, to: MediaRoom, type: adjacent, required: true}
    - {from: LivingRoom, to: Bar, type: adjacent, required: true}
    - {from: LivingRoom, to: DiningRoom, type: adjacent, required: true}
    - {from: Kitchen, to: DiningRoom, type: adjacent, required: true}
    - {from: Kitchen, to: Bar, type: adjacent, required: true}
    - {from: Toilet, to: MediaRoom, type: adjacent, required: true}
    - {from: Bathroom, to: Bedroom, type: adjacent, required: true}
reference:
  rooms:
    - {id: media, type: MediaRoom, rect: [0, 0, 4, 6]}
    - {id: living, type: LivingRoom, rect: [4, 0, 7, 6]}
    - {id: dining, type: DiningRoom, rect: [11, 0, 4.2, 4]}
    - {id: bar, type: Bar, rect: [11, 4, 4.2, 2]}
    - {id: kitchen, type: Kitchen, rect: [15.2, 0, 3, 6]}
    - {id: wc, type: Toilet, rect: [1.6, 6, 2.4, 1.4]}
    - {id: hall, type: Hallway, rect: [4, 6, 11.2, 1.4]}
    - {id: bed1, type: Bedroom, rect: [4, 7.4, 4.6, 3.6]}
    - {id: bath, type: Bathroom, rect: [8.6, 7.4, 2.4, 3.6]}
    - {id: bed2, type: Bedroom, rect: [11, 7.4, 4.2, 3.6]}
  doors:
    - {between: [outside, living]}
    - {between: [living, media]}
    - {between: [living, dining], open: true}
    - {between: [living, bar], open: true}
    - {between: [dining, kitchen]}
    - {between: [bar, kitchen]}
    - {between: [living, hall]}
    - {between: [hall, wc]}
    - {between: [hall, bed1]}
    - {between: [hall, bath]}
    - {between: [hall, bed2]}
