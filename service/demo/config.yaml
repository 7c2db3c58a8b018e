venue: Pitwatch demo
database: pitwatch.db
simulated: true
backups: off
tables:
  - {id: T1, game: three_card_draw, devices: [{driver: beetek, port: T1.shoe}]}
  - {id: T2, game: three_card_draw, devices: [{driver: beetek, port: T2.shoe}], ask_discard: always}
  - {id: T3, game: three_card_draw, devices: [{driver: beetek, port: T3.shoe}], deal: one_at_a_time}
  - {id: T4, game: three_card_draw, devices: [{driver: angel_eye, port: T4.shoe}], limits: {ante: [10, 500]}}
  - {id: T5, game: three_card_draw}
  - {id: T6, game: three_card_poker, devices: [{driver: beetek, port: T6.shoe}], cap: 5000}
  - {id: T7, game: three_card_draw, devices: [{driver: beetek, port: T7.shoe}], cameras: [{source: T7.felt}]}
  - id: P1
    game: five_card_draw
    devices: [{driver: beetek, port: P1.shoe}]
    cash: true
    limits: {ante: 2, bet: 5, buy_in: [100, 500]}
    rake: {percent: 5, cap: 5}
