"""The water maze. The whole sequence of trials runs inside the network.

The rat is released, swims until it finds the platform or time runs out, and rests where it
stopped. Then it is lifted to the middle of the platform, whether it found it or not.
"""

import brian2 as b2

from neuroac.params import Params
from neuroac.step import TREATMENT, Constants

TREATMENTS = [line.split()[0] for line in TREATMENT.strip().splitlines()]

# What is planned for each trial.
PLAN = """
release_x : metre
release_y : metre
facing_x : 1            # the first heading
facing_y : 1
platform_x : metre      # on a probe trial, where the platform last stood
platform_y : metre
has_platform : 1
stroke_limit : integer
after_night : 1
""" + "".join(f"planned_{name} : 1\n" for name in TREATMENTS)

# What came of it. A stroke is one step of swimming.
OUTCOME = """
strokes_taken : integer
strokes_in_quadrant : integer
found : 1
"""

RAT = """
x : metre               # from the centre, east
y : metre               # and north
heading_x : 1           # a unit vector
heading_y : 1
moved_x : metre         # self-motion in the last step
moved_y : metre
steer_x : 1             # the direction that the circuit has chosen
steer_y : 1
reward : 1
ended : 1
fresh : 1
on_platform : 1
morning : 1             # 1 on the first trial after a night
swimming : boolean
lifted : boolean        # out of the water, between trials
wait : integer          # steps until the next stage
trial : integer         # the row of the plan that is in use, from 0
trials_done : integer
strokes : integer       # so far in this trial
in_quadrant : integer
"""

RELEASE = """
x = release_x
y = release_y
heading_x = facing_x
heading_y = facing_y
ended = 0
on_platform = 0
morning = after_night
strokes = 0
in_quadrant = 0
swimming = True
lifted = False
""" + "".join(f"{name} = planned_{name}\n" for name in TREATMENTS)

# Momentum mixes the old heading with the chosen direction. Should they cancel, the old one wins.
TURN = """
mix_x = (momentum + tiny) * heading_x + (1 - momentum) * steer_x
mix_y = (momentum + tiny) * heading_y + (1 - momentum) * steer_y
size = sqrt(mix_x**2 + mix_y**2)
heading_x = mix_x / size
heading_y = mix_y / size
"""

# The wall reflects. A stroke that only grazes it is kept inside.
STROKE = """
hits_wall = int((x + stride * heading_x)**2 + (y + stride * heading_y)**2 > radius**2)
bounce = hits_wall * 2 * (heading_x * x + heading_y * y) / (x**2 + y**2 + (tiny * radius)**2)
heading_x -= bounce * x
heading_y -= bounce * y
next_x = x + stride * heading_x
next_y = y + stride * heading_y
inside = radius / clip(sqrt(next_x**2 + next_y**2), radius, inf * metre)
moved_x = inside * next_x - x
moved_y = inside * next_y - y
x += moved_x
y += moved_y
"""

SCORE = """
strokes += 1
in_quadrant += int(x * platform_x + y * platform_y > abs(x * platform_y - y * platform_x))
ended = has_platform * int((x - platform_x)**2 + (y - platform_y)**2 < platform_radius**2)
reward = platform_reward * ended
fresh = int(strokes <= settling_steps)
swimming = ended == 0 and strokes < stroke_limit
wait = resting_steps
"""

REST = """
moved_x = 0 * metre
moved_y = 0 * metre
reward = 0
wait -= 1
trials_done += int(lifted and wait == 0)
"""

LOG = """
strokes_taken += strokes
strokes_in_quadrant += in_quadrant
found += ended
"""

LIFT = """
x += has_platform * (platform_x - x)
y += has_platform * (platform_y - y)
on_platform = has_platform
moved_x = 0 * metre
moved_y = 0 * metre
reward = 0
ended = 1
fresh = 1
lifted = True
wait = platform_steps
trial += 1
trials_done += int(wait == 0)
"""

STAGES = {
    "release": ("lifted and wait == 0 and trial < trials", RELEASE),
    "swim": ("swimming", TURN + STROKE + SCORE),
    "rest": ("not swimming and wait > 0", REST),
    "log": ("not swimming and not lifted and wait == 0", LOG),
    "lift": ("not swimming and not lifted and wait == 0", LIFT),
}


def trial_table(trials: int, clock: b2.Clock) -> b2.NeuronGroup:
    """One row for each trial, and an empty one that `trial` points to after the last."""
    return b2.NeuronGroup(trials + 1, PLAN + OUTCOME, clock=clock, name="trials")


def pool_constants(params: Params) -> Constants:
    return {
        "pool": {
            "radius": params.pool_diameter_m / 2 * b2.metre,
            "platform_radius": params.platform_diameter_m / 2 * b2.metre,
            "stride": params.metres_per_second * params.stroke_s * b2.metre,
            "momentum": params.momentum,
            "platform_reward": params.reward,
            "settling_steps": params.pauses.settling,
            "resting_steps": params.pauses.resting,
            "platform_steps": params.pauses.on_platform,
            "tiny": 1e-6,
        }
    }


def pool(trials: b2.NeuronGroup, params: Params) -> b2.NeuronGroup:
    """The pool with a rat in it, which works through the table of trials."""
    columns = [line.partition("#")[0] for line in (PLAN + OUTCOME).splitlines() if line]
    world = b2.NeuronGroup(
        1,
        RAT + TREATMENT + "\n".join(f"{column} (linked)" for column in columns),
        events={stage: condition for stage, (condition, _) in STAGES.items()},
        namespace=pool_constants(params)["pool"] | {"trials": len(trials) - 1},
        clock=trials.clock,
        name="pool",
    )
    for name in trials.equations.names:
        setattr(world, name, b2.linked_var(trials, name, index="trial"))
    for order, (stage, (_, code)) in enumerate(STAGES.items(), start=2):
        world.set_event_schedule(stage, when="move", order=1)
        world.run_on_event(stage, code, when="move", order=order)
    world.lifted, world.fresh = True, 1
    return world
