venue: Stored formats
tables:
  - {id: T1, game: three_card_draw, devices: [{driver: beetek, port: T1.shoe}]}
  - {id: T2, game: three_card_draw}
  - {id: P1, game: five_card_draw}
