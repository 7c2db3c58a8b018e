"""The camera worker: frames in, agreed cards out, in a process of its own."""
