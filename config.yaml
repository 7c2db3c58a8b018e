# Pitwatch's configuration. `pitwatch config check` checks it; docs/configuration.md has every setting.
# Paths are relative to this file. Amounts are in major units, such as pounds.

venue: Pitwatch                    # the name on pages, reports and exports
database: data/pitwatch.db         # holds live cards: keep it private, on a local disk
listen: 127.0.0.1:8300             # 0.0.0.0:8300 lets tablets in, over HTTPS
currency: GBP
timezone: Europe/London
gaming_day_starts: "06:00"

# tls: {certificate: house.crt, key: house.key}   # only for another issuer's certificate
# unturned_cards_delay_minutes: 30 # for every game; unset, only games between players hide folded cards that long

# A continuous copy, on another machine: a folder, or an sftp:// or s3:// address. See docs/replica.md.
# Without one, losing this server loses all play since the last backup that was carried off it.
# replica: /mnt/copy/pitwatch      # holds live cards: keep it private

backups:                           # one each gaming day, with a signed checkpoint; or `backups: off`
  folder: data/backups             # better on another disk
  keep: 14

tables:
  - id: T1
    game: three_card_draw
    limits: {ante: [5, 500], first3: [1, 100]}
    deal: packets                  # or one_at_a_time
    ask_discard: when_it_matters   # or always: about four more taps a round, and far sharper surveillance
    paytables:                     # pays "to 1", from the lowest hand up
      first3: [1, 3, 6, 30, 60, 100]
      bonus: [1, 5, 10, 20]
    # approve_payouts_above: 1000  # twice the largest Ante if unset; or off
    # devices:                     # with none, the dealer picks the cards on the tablet
    #   - {driver: beetek, port: /dev/serial/by-id/usb-shoe}
    # cameras:
    #   - {source: /dev/video0, size: [1920, 1080]}

  # - id: P1
  #   game: five_card_draw
  #   variant: club                # or showdown, jacks_or_better, lowball
