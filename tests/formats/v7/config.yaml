venue: Stored formats
tables:
  - {id: T1, game: three_card_draw, devices: [{driver: beetek, port: T1.shoe}]}
  - {id: T2, game: three_card_draw}
  - {id: P1, game: five_card_draw}
  - {id: G1, game: game.yaml, cap: 25, approve_payouts_above: 100}
  - {id: C1, game: five_card_draw, cash: true}
  - {id: T3, game: three_card_poker}
  - {id: C2, game: five_card_draw, cash: true, clock_s: 0}
  - {id: T4, game: three_card_poker}
backups: {folder: backups}
unturned_cards_delay_minutes: 0
gaming_day_starts: "07:00"
