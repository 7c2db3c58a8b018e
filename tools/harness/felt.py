"""What a camera adds to a scene, video files, and a dealing window, in the deck design kept out of training."""

import cv2
import numpy as np

from tools.training.faces import draw_back, draw_face, held_out_design
from tools.training.scenes import Scene, placement


def filmed(picture, rng, *, blur_px=0.6, grain=3):
    """One frame of a scene: each has its own sensor noise."""
    noise = rng.integers(0, 256, picture.shape, np.uint8)
    return cv2.addWeighted(cv2.GaussianBlur(picture, (0, 0), blur_px), 1, noise, grain / 74, -127.5 * grain / 74)


def window_frames(cards, rng):
    """Each card slides over the window and away. `??` goes by face up, so that only its back is seen."""
    empty = np.full((240, 320, 3), 35, np.uint8)
    frames = [filmed(empty, rng) for _ in range(10)]
    for card in cards:
        face, turn = draw_back() if card == "??" else draw_face(card, held_out_design()), rng.normal(0, 6)
        for x in (20, 130, 145, 160, 175, 190, 310):
            scene = Scene(empty)
            scene.lay_card(face, placement((x, 120), 210, turn))
            frames.append(filmed(scene.picture, rng))
        frames += [filmed(empty, rng) for _ in range(3)]
    return frames


def write_video(path, frames, fps):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, frames[0].shape[1::-1])
    for frame in frames:
        video.write(frame)
    video.release()
    return path
