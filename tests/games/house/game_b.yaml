# Three Card Draw against a dealer with three cards, and no bonus. It favours the player.
name: game_b
title: Test game B

wagers:
  ante: {placed: required, pays: 1 to 1}
  play: {placed: by_decision, pays: 1 to 1}

decisions:
  stand: {bet: 1}
  draw: {bet: 1, swap: true}
