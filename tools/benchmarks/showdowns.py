"""Rendered seven-seat showdowns, through the camera worker's own logic: python -m tools.benchmarks.showdowns

The table is filmed at 1920x1080 from where a card is 110 pixels tall, on felt of several colours, with chips and hands
in view, uneven light, blur, noise and compression. Half use standard indices and half jumbo.
"""

import time

import click
import cv2
import numpy as np

from hardware.camera.agreement import MOST_FRAMES
from hardware.camera.feed import Frame
from hardware.camera.overhead import LEAST_CONFIDENCE, Showdown
from hardware.vision.reader import CardReader
from service.games.cards import DECK
from tools.harness.felt import Felt, filmed
from tools.training.surfaces import mottle

SIZE = (1920, 1080)
CLOTHS = ((60, 105, 25), (120, 60, 20), (40, 30, 110), (45, 45, 45), (150, 180, 195))


def play(number, card_px, read):
    """The cards laid and the cards latched, by place, and the CPU time from lying still to the last reading."""
    rng = np.random.default_rng(number)
    table = Felt(7, SIZE, card_px, rng, colour=CLOTHS[number % len(CLOTHS)], jumbo=bool(number % 2))
    deck = iter(rng.permutation(DECK).tolist())
    hands = {place: [next(deck) for _ in range(4 if place == "dealer" else 3)] for place in table.zones}
    drew = {place for place in hands if place != "dealer" and rng.random() < 0.84}
    arms = [(rng.uniform(0.1, 0.3), 0.1, 180 + rng.normal(0, 15))]
    arms += [(rng.uniform(0.05, 0.95), 1.02, rng.normal(0, 15)) for _ in range(3)]
    light = cv2.resize(rng.uniform(0.5, 1.05) * np.exp(0.12 * mottle((64, 36), (4, 3), rng)), SIZE)
    scene = cv2.multiply(table.picture(hands, hands, drew=drew, arms=arms), cv2.merge([light] * 3), dtype=cv2.CV_8U)
    blur_px, grain = rng.uniform(0.4, 0.9), rng.uniform(2, 6)

    showdown, latched, spent_s, taken_s = Showdown(table.zones, read), {}, 0.0, 0.0
    for _ in range(1 + MOST_FRAMES):
        jpeg = cv2.imencode(".jpg", filmed(scene, rng, blur_px=blur_px, grain=grain), [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
        picture, began_s = cv2.imdecode(jpeg, cv2.IMREAD_COLOR), time.process_time()
        gained = showdown.see(Frame.of(picture, 0))
        spent_s += time.process_time() - began_s
        latched, taken_s = latched | gained, spent_s if gained else taken_s
    return hands, latched, taken_s


@click.command(help=__doc__)
@click.option("--showdowns", default=200, show_default=True)
@click.option("--card-px", default=110, show_default=True, help="How tall a card is in the picture.")
def main(showdowns, card_px):
    cv2.setNumThreads(1)
    read = CardReader(least_confidence=LEAST_CONFIDENCE).read
    read(np.zeros((*SIZE[::-1], 3), np.uint8))  # the first picture of a size is slower
    whole = wrong = missed = 0
    times_s = []
    for number in range(showdowns):
        hands, latched, taken_s = play(number, card_px, read)
        unread = sum(len(set(cards) - set(latched.get(place, ()))) for place, cards in hands.items())
        wrong += sum(len(set(cards) - set(hands[place])) for place, cards in latched.items())
        missed, whole = missed + unread, whole + (unread == 0)
        times_s.append(taken_s)
    print(f"{whole} of {showdowns} showdowns needed no card typed")
    print(f"Of {25 * showdowns} cards, {missed} were unread and {wrong} wrong")
    print(
        f"From lying still to the last card, on one core: median {np.median(times_s):.2f} s, worst {max(times_s):.2f} s"
    )


if __name__ == "__main__":
    main()
